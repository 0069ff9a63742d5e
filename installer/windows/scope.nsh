; Whether Sidelobe is installed for one user or for all. Setup starts without admin rights, and asks for
; them only to install for all. SHCTX and $SMPROGRAMS follow the scope.

!define SCOPE_FILE "$INSTDIR\uninstall.ini"

Var Scope ; "user" or "all"
Var GivenFolder ; that of /D=
Var AllUsersButton

; For all users: goes on only with admin rights, and else hands over to `program`, started with them.
!macro RequireAdmin program arguments
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != "Admin"
        !insertmacro HasSwitch /Elevated $0
        ${If} ${Silent}
        ${OrIf} $0 = 1
            !insertmacro Fail ${EXIT_NEEDS_ADMIN} "This needs an administrator's rights."
        ${EndIf}
        ExecShell runas "${program}" "/Elevated ${arguments}"
        Quit
    ${EndIf}
!macroend

Function ApplyScope
    ${If} $Scope == "all"
        ${GetParameters} $1
        ${If} $GivenFolder != ""
            StrCpy $1 "$1 /D=$GivenFolder"
        ${EndIf}
        !insertmacro RequireAdmin $EXEPATH "/AllUsers $1"
        SetShellVarContext all
        StrCpy $INSTDIR "$PROGRAMFILES64\Sidelobe"
    ${Else}
        SetShellVarContext current
        StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Sidelobe"
    ${EndIf}
    ReadRegStr $0 SHCTX "${UNINSTALL_KEY}" InstallLocation
    ${If} $GivenFolder != ""
        StrCpy $INSTDIR $GivenFolder
    ${ElseIf} $0 != ""
        StrCpy $INSTDIR $0
    ${EndIf}
FunctionEnd

; The command line decides, then the version that is installed already.
Function ChooseScope
    StrCpy $GivenFolder $INSTDIR
    ; NSIS overlooks /D= in the quotes that PowerShell puts around a folder with a space.
    ClearErrors
    ${WordFind2X} $CMDLINE '"/D=' '"' "E+1" $0
    ${IfNot} ${Errors}
        StrCpy $GivenFolder $0
    ${EndIf}
    ReadRegStr $1 HKCU "${UNINSTALL_KEY}" InstallLocation
    ReadRegStr $2 HKLM "${UNINSTALL_KEY}" InstallLocation
    !insertmacro HasSwitch /AllUsers $3
    !insertmacro HasSwitch /CurrentUser $4
    ${If} $3 = 1
        StrCpy $Scope "all"
    ${ElseIf} $4 = 1
    ${OrIf} $1 != ""
    ${OrIf} $2 == ""
        StrCpy $Scope "user"
    ${Else}
        StrCpy $Scope "all"
    ${EndIf}
    ${If} ${Silent}
    ${OrIf} $3 = 1
        Call ApplyScope
    ${EndIf}
FunctionEnd

Function ShowScopePage
    !insertmacro HasSwitch /AllUsers $0
    ${If} $0 = 1
        Abort
    ${EndIf}
    !insertmacro MUI_HEADER_TEXT "Install Sidelobe ${VERSION}" "Choose who is to use it on this computer."
    nsDialogs::Create 1018
    Pop $0
    ${NSD_CreateRadioButton} 10u 20u 90% 12u "Only &me (needs no administrator)"
    Pop $0
    ${NSD_CreateRadioButton} 10u 40u 90% 12u "&All users"
    Pop $AllUsersButton
    ${If} $Scope == "all"
        ${NSD_Check} $AllUsersButton
    ${Else}
        ${NSD_Check} $0
    ${EndIf}
    nsDialogs::Show
FunctionEnd

Function LeaveScopePage
    StrCpy $Scope "user"
    ${NSD_GetState} $AllUsersButton $0
    ${If} $0 = ${BST_CHECKED}
        StrCpy $Scope "all"
    ${EndIf}
    Call ApplyScope
FunctionEnd

Function un.FindScope
    ReadINIStr $Scope "${SCOPE_FILE}" Setup Scope
    ${If} $Scope == "all"
        !insertmacro RequireAdmin "$INSTDIR\uninstall.exe" ""
        SetShellVarContext all
    ${EndIf}
FunctionEnd
