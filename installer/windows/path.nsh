; Adds the folder to PATH and takes it out again. An NSIS string holds 1024 characters and a lab PC's PATH
; is often longer, so the value stays in a buffer of our own.
;   $1 the registry key   $2 the buffer, ";PATH;"   $3 where ";$INSTDIR;" starts in it, or 0

!include WinCore.nsh

!define PATH_BYTES 131072
!define KEY_QUERY_AND_SET 3
!define ERROR_NO_SUCH_VALUE 2
!define TYPE_EXPANDABLE 2

; Leaves the function unless all of PATH could be read.
!macro ReadPath
    StrCpy $0 ${HKEY_CURRENT_USER}
    StrCpy $4 "Environment"
    ${If} $Scope == "all"
        StrCpy $0 ${HKEY_LOCAL_MACHINE}
        StrCpy $4 "System\CurrentControlSet\Control\Session Manager\Environment"
    ${EndIf}
    System::Call 'advapi32::RegOpenKeyExW(p r0, w r4, i 0, i ${KEY_QUERY_AND_SET}, *p .r1) i .r0'
    ${If} $0 != 0
        Return
    ${EndIf}
    System::Alloc ${PATH_BYTES}
    Pop $2
    System::Call 'kernel32::lstrcpyW(p r2, w ";")'
    IntPtrOp $4 $2 + 2
    IntOp $5 ${PATH_BYTES} / 2
    System::Call 'advapi32::RegQueryValueExW(p r1, w "Path", p 0, p 0, p r4, *i r5) i .r0'
    ${If} $0 != 0
    ${AndIf} $0 != ${ERROR_NO_SUCH_VALUE}
        Return
    ${EndIf}
    System::Call 'kernel32::lstrlenW(p r4) i .r0'
    ${If} $0 > 0
        System::Call 'kernel32::lstrcatW(p r2, w ";")'
    ${EndIf}
    StrCpy $0 ";$INSTDIR;"
    System::Call 'shlwapi::StrStrIW(p r2, w r0) p .r3'
!macroend

; Stores the buffer without its first and last semicolon.
!macro WritePath
    IntPtrOp $4 $2 + 2
    System::Call 'kernel32::lstrlenW(p r4) i .r5'
    ${If} $5 = 0
        System::Call 'advapi32::RegDeleteValueW(p r1, w "Path")'
    ${Else}
        IntOp $5 $5 * 2
        IntPtrOp $0 $2 + $5
        System::Call 'kernel32::lstrcpyW(p r0, w "")'
        System::Call 'advapi32::RegSetValueExW(p r1, w "Path", i 0, i ${TYPE_EXPANDABLE}, p r4, i r5)'
    ${EndIf}
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function AddToPath
    !insertmacro ReadPath
    ${If} $3 == 0
        StrCpy $0 "$INSTDIR;"
        System::Call 'kernel32::lstrcatW(p r2, w r0)'
        !insertmacro WritePath
        WriteRegDWORD SHCTX "${UNINSTALL_KEY}" AddedToPath 1
    ${EndIf}
FunctionEnd

; An entry that the user made stays.
Function un.RemoveFromPath
    ReadRegDWORD $0 SHCTX "${UNINSTALL_KEY}" AddedToPath
    ${If} $0 <> 1
        Return
    ${EndIf}
    !insertmacro ReadPath
    ${If} $3 != 0
        StrLen $0 ";$INSTDIR"
        IntOp $0 $0 * 2
        IntPtrOp $4 $3 + $0
        System::Call 'kernel32::lstrlenW(p r4) i .r5'
        IntOp $5 $5 * 2
        IntOp $5 $5 + 2
        System::Call 'kernel32::RtlMoveMemory(p r3, p r4, p r5)'
        !insertmacro WritePath
    ${EndIf}
FunctionEnd
