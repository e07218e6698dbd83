package paths

import "testing"

func TestWithinIgnoresCase(t *testing.T) {
	if !Within(`c:\users\änn\Shop`, `C:\Users\Änn`) || Within(`c:\users\anna`, `C:\Users\Ann`) {
		t.Error("Within does not compare whole elements in any case")
	}
}

func TestAbsKnowsTheFormsOfWindows(t *testing.T) {
	for path, want := range map[string]string{
		`data/en.json`:      `C:\shop\data\en.json`,
		`\etc\shop.ini`:     `C:\etc\shop.ini`,
		`/etc/shop.ini`:     `C:\etc\shop.ini`,
		`c:en.json`:         `C:\shop\en.json`,
		`D:en.json`:         `D:\en.json`,
		`D:/data/./en.json`: `D:\data\en.json`,
		`\\host\share\a`:    `\\host\share\a`,
	} {
		if got := Abs(`C:\shop`, path); got != want {
			t.Errorf("Abs gives %s for %s, want %s", got, path, want)
		}
	}
}
