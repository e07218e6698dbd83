package toolexec

import (
	"maps"
	"testing"
)

func TestReadImportConfig(t *testing.T) {
	const text = "# import config\n" +
		"importmap golang.org/x/net/idna=vendor/golang.org/x/net/idna\n" +
		"packagefile fmt=/cache/a b/c=d.a\r\n" +
		"\n" +
		`modinfo "path\tshop\nbuild\tGOOS=linux\n"` + "\n" +
		"packagefile os=/cache/os.a"
	imports := parseImportConfig(t, text)
	if want := map[string]string{"fmt": "/cache/a b/c=d.a", "os": "/cache/os.a"}; !maps.Equal(imports.archives, want) {
		t.Errorf("the archives are %q, want %q", imports.archives, want)
	}
	wantMap := map[string]string{"golang.org/x/net/idna": "vendor/golang.org/x/net/idna"}
	if !maps.Equal(imports.importMap, wantMap) {
		t.Errorf("the import map is %q, want %q", imports.importMap, wantMap)
	}
	if imports.text != text {
		t.Errorf("the text is %q, want the whole file", imports.text)
	}
}

func TestImporterFollowsTheImportMap(t *testing.T) {
	archive := compilePlain(t, "vendor/example.com/lib", "package lib\n\nconst Answer = 42\n")
	importer := parseImportConfig(t,
		"importmap example.com/lib=vendor/example.com/lib\npackagefile vendor/example.com/lib="+archive).importer()
	pkg, err := importer.Import("example.com/lib")
	if err != nil {
		t.Fatal(err)
	}
	if pkg.Path() != "vendor/example.com/lib" || pkg.Scope().Lookup("Answer") == nil {
		t.Errorf("got %v with the names %q", pkg, pkg.Scope().Names())
	}
	if _, err := importer.Import("fmt"); err == nil {
		t.Error("a package that the configuration lacks has been imported")
	}
}
