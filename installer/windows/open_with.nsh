; Offers Sidelobe under "Open with", and leaves every file type's default program as it is.
; extensions.nsh inserts the macro named by ACTION once for each extension.

!include Integration.nsh

!define FILE_TYPE "Sidelobe.Recording"
!define CLASSES "Software\Classes"

!macro AddExtension extension
    WriteRegStr SHCTX "${CLASSES}\${extension}\OpenWithProgids" "${FILE_TYPE}" ""
!macroend

!macro RemoveExtension extension
    DeleteRegValue SHCTX "${CLASSES}\${extension}\OpenWithProgids" "${FILE_TYPE}"
    DeleteRegKey /ifnosubkeys /ifnovalues SHCTX "${CLASSES}\${extension}\OpenWithProgids"
    DeleteRegKey /ifnosubkeys /ifnovalues SHCTX "${CLASSES}\${extension}"
!macroend

!macro AddOpenWith
    WriteRegStr SHCTX "${CLASSES}\${FILE_TYPE}" "" "Signal recording"
    WriteRegStr SHCTX "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\sidelobe.exe,0"
    WriteRegStr SHCTX "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\sidelobe.exe" "%1"'
    !define /redef ACTION AddExtension
    !include "${LISTS}/extensions.nsh"
    ${NotifyShell_AssocChanged}
!macroend

!macro RemoveOpenWith
    !define /redef ACTION RemoveExtension
    !include "${LISTS}/extensions.nsh"
    DeleteRegKey SHCTX "${CLASSES}\${FILE_TYPE}"
    ${NotifyShell_AssocChanged}
!macroend
