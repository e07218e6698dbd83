package toolexec

// The agent cannot import the runtime's internal packages, so it has its own declarations of their structs; see
// agent/descriptor.go and agent/walkmap.go. No compiler would notice if a release of Go changed those. This file does.

import (
	"fmt"
	"go/types"
	"slices"
)

const (
	abiPath  = "internal/abi"
	mapsPath = "internal/runtime/maps"
)

// An assumedField is a field that the agent reads. Its offset and its size are those on a 64-bit machine.
type assumedField struct {
	name         string
	offset, size int64
}

// assumedStructs lists the structs that the agent reads.
var assumedStructs = []struct {
	pkg    string
	names  []string // the present name of the type, and then its names in earlier releases
	size   int64    // zero if the agent does not rely on it
	fields []assumedField
}{
	{abiPath, []string{"Type"}, 48, []assumedField{
		{"Size_", 0, 8}, {"PtrBytes", 8, 8}, {"TFlag", 20, 1}, {"Align_", 21, 1}, {"FieldAlign_", 22, 1}, {"Kind_", 23, 1},
	}},
	{abiPath, []string{"ArrayType"}, 0, []assumedField{{"Elem", 48, 8}, {"Len", 64, 8}}},
	{abiPath, []string{"SliceType"}, 0, []assumedField{{"Elem", 48, 8}}},
	{abiPath, []string{"PtrType"}, 0, []assumedField{{"Elem", 48, 8}}},
	{abiPath, []string{"StructType"}, 0, []assumedField{{"Fields", 56, 24}}},
	{abiPath, []string{"StructField"}, 24, []assumedField{{"Name", 0, 8}, {"Typ", 8, 8}, {"Offset", 16, 8}}},
	{abiPath, []string{"InterfaceType"}, 0, []assumedField{{"Methods", 56, 24}}},
	{abiPath, []string{"UncommonType"}, 0, []assumedField{{"Mcount", 4, 2}}},
	{abiPath, []string{"ITab"}, 0, []assumedField{{"Type", 8, 8}}},
	{abiPath, []string{"MapType", "SwissMapType"}, 0, []assumedField{{"Key", 48, 8}, {"Elem", 56, 8}, {"Group", 64, 8}}},
	{mapsPath, []string{"Map"}, 0, []assumedField{{"dirPtr", 16, 8}, {"dirLen", 24, 8}}},
	{mapsPath, []string{"table"}, 0, []assumedField{{"groups", 16, 16}}},
	{mapsPath, []string{"groupsReference"}, 0, []assumedField{{"data", 0, 8}, {"lengthMask", 8, 8}}},
}

// assumedConstants lists the constants of internal/abi that the agent has copies of.
// It leaves out most kinds of type, because package reflect has made their numbers public.
var assumedConstants = []struct {
	names []string // as for a struct
	value int64
}{
	{[]string{"Struct"}, 25},
	{[]string{"TFlagUncommon"}, 1},
	{[]string{"TFlagDirectIface", "KindDirectIface"}, 1 << 5},
	{[]string{"MapGroupSlots", "SwissMapGroupSlots"}, 8},
}

// checkLayouts returns an error unless the runtime's imports are laid out as the agent assumes.
func checkLayouts(importer types.Importer) error {
	scopes := make(map[string]*types.Scope)
	for _, path := range []string{abiPath, mapsPath} {
		pkg, err := importer.Import(path)
		if err != nil {
			return err
		}
		scopes[path] = pkg.Scope()
	}
	for _, assumed := range assumedStructs {
		if !hasLayout(lookupAny(scopes[assumed.pkg], assumed.names), assumed.size, assumed.fields) {
			return fmt.Errorf("the layout of %s.%s has changed", assumed.pkg, assumed.names[0])
		}
	}
	for _, assumed := range assumedConstants {
		actual, ok := lookupAny(scopes[abiPath], assumed.names).(*types.Const)
		if !ok || actual.Val().ExactString() != fmt.Sprint(assumed.value) {
			return fmt.Errorf("the value of %s.%s has changed", abiPath, assumed.names[0])
		}
	}
	return nil
}

// lookupAny returns the object with the first of the names that a scope declares, or nil.
func lookupAny(scope *types.Scope, names []string) types.Object {
	for _, name := range names {
		if object := scope.Lookup(name); object != nil {
			return object
		}
	}
	return nil
}

// hasLayout reports whether an object is a struct type with the given fields, and with the given size unless that is zero.
func hasLayout(object types.Object, size int64, assumed []assumedField) bool {
	if object == nil {
		return false
	}
	sizes := types.SizesFor("gc", "amd64")
	structure, ok := object.Type().Underlying().(*types.Struct)
	if !ok || size != 0 && sizes.Sizeof(structure) != size {
		return false
	}
	fields := slices.Collect(structure.Fields())
	var actual []assumedField
	for i, offset := range sizes.Offsetsof(fields) {
		actual = append(actual, assumedField{fields[i].Name(), offset, sizes.Sizeof(fields[i].Type())})
	}
	return !slices.ContainsFunc(assumed, func(field assumedField) bool { return !slices.Contains(actual, field) })
}
