package testenv

import "golang.org/x/sys/windows"

// onWine reports whether the test runs under Wine, whose ntdll has a function that Microsoft's lacks.
func onWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}
