package text

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// wrapRead lists a read in the site table, and passes its value through the probe that suits its type.
func (f *file) wrapRead(r read) {
	e := r.expr
	t := f.info.TypeOf(e)
	siteType := f.siteTypes.ofExpr(e)
	id := f.addSite(e, siteType)
	source := f.sourceOf(e, t)
	use, hasStamp := f.stampUses[e]
	// A variable has a stamp because it is read many times, so its reads have to stay as cheap as they can be.
	records := f.records(e) && (!hasStamp || !syntax.IsIdent(e))

	switch {
	case siteType == site.Interface:
		f.wrapInProbe(e, recordingIf(records, "Boxed"), id)
	case typekind.IsBytes(t):
		f.wrapBytes(e, id, source, records)
	case f.info.ConvertedBytes(e) != nil:
		// A probe around string(b) would force a copy that the compiler can often avoid.
		f.wrapBytes(f.info.ConvertedBytes(e), id, source, records)

	// The type is a type parameter, and only some of its type arguments are strings.
	case !typekind.IsString(t) && hasStamp && !use.partial && r.isContainer && syntax.IsIdent(e):
		f.wrapWithStamp(e, "Indexed", id, use.stamp)
	case !typekind.IsString(t):
		f.wrapInProbe(e, recordingIf(records, "Maybe"), id)

	case source != matcher.ExistingString:
		f.wrapWithSource(e, recordingIf(records, "Aliased"), id, source)
	case hasStamp:
		f.wrapWithStamp(e, recordingIf(records, use.probeName(t)), id, use.stamp)
	case isPlainString(t):
		f.wrapInProbe(e, recordingIf(records, "String"), id)
	default:
		f.wrapInProbe(e, recordingIf(records, "Named"), id)
	}
}

// isPlainString reports whether t is the predeclared type string.
func isPlainString(t types.Type) bool { return types.Identical(t, types.Typ[types.String]) }

// wrapInProbe passes e through the named probe.
func (f *file) wrapInProbe(e ast.Expr, probe string, id site.ID) {
	f.Wrap(e, unit.SiteLayer, f.openProbe(probe, id), ")")
}

// wrapWithSource passes e through a probe that also takes the source of the text.
func (f *file) wrapWithSource(e ast.Expr, probe string, id site.ID, source matcher.Source) {
	f.Wrap(e, unit.SiteLayer, fmt.Sprintf("%s%d, ", f.openProbe(probe, id), source), ")")
}

// wrapWithStamp passes e through a probe that also takes the address of a stamp.
func (f *file) wrapWithStamp(e ast.Expr, probe string, id site.ID, s *stamp) {
	s.used = true
	f.Wrap(e, unit.SiteLayer, f.openProbe(probe, id)+"&"+s.name+", ", ")")
}

// wrapBytes passes e, which is a slice of bytes, through a probe. It avoids the generic probe
// where it can, because that takes longer to compile, and longer to run without optimisation.
func (f *file) wrapBytes(e ast.Expr, id site.ID, source matcher.Source, records bool) {
	probe := "NamedBuffer"
	if f.info.IsPlainBytes(e) {
		probe = "Buffer"
	}
	f.wrapWithSource(e, recordingIf(records, probe), id, source)
}
