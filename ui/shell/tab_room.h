#pragma once

class QTabWidget;

namespace sidelobe::ui {

/// While a page with the property "wantsRoom" is current, the tabs' neighbours in their splitter lend them
/// the height that its size hint asks for.
void lendRoomTo(QTabWidget* tabs);

} // namespace sidelobe::ui
