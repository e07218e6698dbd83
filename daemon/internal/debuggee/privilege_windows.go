package debuggee

import "golang.org/x/sys/windows"

// EnablePrivilege lets this process open the processes of other users, such as services, if it runs as administrator.
// Its token then has the privilege to debug, which is off until it is asked for. Children that start later inherit the change.
func EnablePrivilege() {
	var token windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_ADJUST_PRIVILEGES, &token); err != nil {
		return
	}
	defer token.Close()
	privileges := windows.Tokenprivileges{PrivilegeCount: 1}
	debug := &privileges.Privileges[0]
	debug.Attributes = windows.SE_PRIVILEGE_ENABLED
	if err := windows.LookupPrivilegeValue(nil, windows.StringToUTF16Ptr("SeDebugPrivilege"), &debug.Luid); err == nil {
		_ = windows.AdjustTokenPrivileges(token, false, &privileges, 0, nil, nil) // The user's own processes need no privilege.
	}
}
