; The Windows installer. setup.sh passes these definitions:
;   VERSION, OUTPUT, ICON
;   PROGRAM_FILES   the folder of files that are always installed
;   GPU_FILES       the folder of the GPU component, if the installer has one
;   LISTS           the folder of the generated lists remove.nsh and extensions.nsh
;   SIGN            the command that signs a file, if there is one
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true

; NVIDIA's libraries are compressed already, and LZMA would take minutes to gain little.
!ifdef GPU_FILES
    SetCompressor zlib
!else
    SetCompressor /SOLID lzma
!endif
!ifdef SIGN
    !finalize '${SIGN} "%1"' = 0
    !uninstfinalize '${SIGN} "%1"' = 0
!endif

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sidelobe"

; The exit codes are Windows' own, which roll-out tools know.
!define EXIT_IN_USE 32
!define EXIT_NEEDS_ADMIN 740
!define EXIT_OLD_WINDOWS 1150
!define EXIT_FAILED 1603

Name "Sidelobe"
OutFile "${OUTPUT}"
BrandingText "Sidelobe ${VERSION}"
AllowSkipFiles off
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Sidelobe"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "Sidelobe setup"
VIAddVersionKey LegalCopyright "GPL-3.0-or-later"

!macro Fail code message
    MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
    SetErrorLevel ${code}
    Quit
!macroend

; Sets `result` to 1 if the command line holds the switch, and to 0 if not.
!macro HasSwitch switch result
    ${GetParameters} ${result}
    ClearErrors
    ${GetOptions} ${result} "${switch}" ${result}
    StrCpy ${result} 0
    ${IfNot} ${Errors}
        StrCpy ${result} 1
    ${EndIf}
!macroend

; Windows lets nobody write to a running program. Asking first keeps an installation from being half replaced.
!macro RefuseIfInUse file
    ${If} ${FileExists} "${file}"
        ClearErrors
        FileOpen $0 "${file}" a
        ${If} ${Errors}
            !insertmacro Fail ${EXIT_IN_USE} "${file} is in use. Close the program that uses it, and try again."
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

!macro RefuseIfRunning folder
    !insertmacro RefuseIfInUse "${folder}\sidelobe.exe"
    !insertmacro RefuseIfInUse "${folder}\sidelobe-cli.exe"
    !insertmacro RefuseIfInUse "${folder}\libsidelobe.dll"
!macroend

!include scope.nsh
!include path.nsh
!include open_with.nsh

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_SMALLDESC
!define MUI_FINISHPAGE_TEXT "Sidelobe is in the Start menu.$\r$\n$\r$\nIt is free software under the GNU GPL. \
    The licenses folder in $INSTDIR holds the terms of every part, and says how to get the source."
Page custom ShowScopePage LeaveScopePage
!define MUI_PAGE_CUSTOMFUNCTION_PRE ChooseComponents
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only the older version's own uninstaller knows which files it installed.
Section "-Remove the older version"
    ReadRegStr $1 SHCTX "${UNINSTALL_KEY}" InstallLocation
    !insertmacro RefuseIfRunning $INSTDIR
    ClearErrors
    CreateDirectory $INSTDIR
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        !insertmacro Fail ${EXIT_FAILED} "$INSTDIR cannot be written. Choose another folder."
    ${EndIf}
    Delete $0
    ${If} $1 != ""
    ${AndIf} ${FileExists} "$1\uninstall.exe"
        !insertmacro RefuseIfRunning $1
        ; With _?= it runs in place, so it can be waited for but cannot delete itself.
        ExecWait '"$1\uninstall.exe" /S _?=$1' $0
        ${If} $0 != 0
            !insertmacro Fail ${EXIT_FAILED} "The Sidelobe in $1 could not be removed."
        ${EndIf}
        Delete "$1\uninstall.exe"
        RMDir $1
    ${EndIf}
SectionEnd

Section "Sidelobe" ProgramSection
    SectionIn RO
    SetOutPath $INSTDIR
    File /r "${PROGRAM_FILES}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteINIStr "${SCOPE_FILE}" Setup Scope $Scope
    CreateShortcut /NoWorkingDir "$SMPROGRAMS\Sidelobe.lnk" "$INSTDIR\sidelobe.exe"
    !insertmacro AddOpenWith

    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayName "Sidelobe"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\sidelobe.exe"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" Publisher "The Sidelobe authors"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" InstallLocation $INSTDIR
    WriteRegStr SHCTX "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr SHCTX "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoRepair 1
    !ifdef GPU_FILES
        WriteRegDWORD SHCTX "${UNINSTALL_KEY}" GpuLeftOut 1
    !endif
SectionEnd

!ifdef GPU_FILES
Section "GPU support (NVIDIA)" GpuSection
    SetOutPath $INSTDIR
    File /r "${GPU_FILES}/*"
    DeleteRegValue SHCTX "${UNINSTALL_KEY}" GpuLeftOut
SectionEnd
!endif

Section /o "Add to PATH" PathSection
    Call AddToPath
SectionEnd

!insertmacro MUI_FUNCTION_DESCRIPTION_BEGIN
    !insertmacro MUI_DESCRIPTION_TEXT ${ProgramSection} "The window, the command line and the C library."
    !ifdef GPU_FILES
        !insertmacro MUI_DESCRIPTION_TEXT ${GpuSection} \
            "The GPU worker with NVIDIA's CUDA runtime and cuFFT, under NVIDIA's licence."
    !endif
    !insertmacro MUI_DESCRIPTION_TEXT ${PathSection} "Lets a command prompt find sidelobe-cli."
!insertmacro MUI_FUNCTION_DESCRIPTION_END

; An upgrade keeps the earlier choices, unless the command line says otherwise.
Function ChooseComponents
    !ifdef GPU_FILES
        ReadRegDWORD $0 SHCTX "${UNINSTALL_KEY}" GpuLeftOut
        !insertmacro HasSwitch /NoGpu $1
        !insertmacro HasSwitch /Gpu $2
        ${If} $1 = 1
        ${OrIf} $0 > $2
            !insertmacro UnselectSection ${GpuSection}
        ${EndIf}
    !endif
    ReadRegDWORD $0 SHCTX "${UNINSTALL_KEY}" AddedToPath
    !insertmacro HasSwitch /AddToPath $1
    ${If} $0 = 1
    ${OrIf} $1 = 1
        !insertmacro SelectSection ${PathSection}
    ${EndIf}
FunctionEnd

Function .onInit
    ${IfNot} ${AtLeastWin10}
        !insertmacro Fail ${EXIT_OLD_WINDOWS} "Sidelobe needs Windows 10 or later."
    ${EndIf}
    Call ChooseScope
    ${If} ${Silent}
        Call ChooseComponents
    ${EndIf}
FunctionEnd

Function un.onInit
    Call un.FindScope
FunctionEnd

; Settings, caches and whatever else the user has put into the folder stay.
Section Uninstall
    !insertmacro RefuseIfRunning $INSTDIR
    !include "${LISTS}/remove.nsh"
    Delete "$INSTDIR\uninstall.exe"
    Delete "${SCOPE_FILE}"
    RMDir $INSTDIR
    ; If this was only a copy of the folder, the real installation keeps its entries.
    ReadRegStr $INSTDIR SHCTX "${UNINSTALL_KEY}" InstallLocation
    ${IfNot} ${FileExists} "$INSTDIR\sidelobe.exe"
        Delete "$SMPROGRAMS\Sidelobe.lnk"
        !insertmacro RemoveOpenWith
        Call un.RemoveFromPath
        DeleteRegKey SHCTX "${UNINSTALL_KEY}"
    ${EndIf}
SectionEnd
