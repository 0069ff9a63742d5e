#include "core/project/report/choices.h"

#include "core/base/platform/file.h"
#include "core/present/png.h"
#include "core/project/json_values.h"

#include <QByteArray>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t mostLogoBytes = 2 << 20;
constexpr const char* logoRule = "A logo must be a PNG picture of at most 2 MiB and 4096 pixels a side.";

bool isLogo(const std::string& bytes) {
    const PictureSize size = pngSize(bytes);
    return std::ssize(bytes) <= mostLogoBytes && std::min(size.width, size.height) > 0 &&
           std::max(size.width, size.height) <= 4096;
}

} // namespace

std::shared_ptr<const std::string> loadLogo(const Path& path) {
    const InputFile file(path);
    std::string bytes(std::min(file.size(), mostLogoBytes + 1), '\0');
    file.read(0, std::as_writable_bytes(std::span(bytes)));
    if (!isLogo(bytes))
        throw fileError(path, logoRule);
    return std::make_shared<const std::string>(std::move(bytes));
}

Json reportToJson(const ReportChoices& choices) {
    return Json::object(
        {{"title", choices.title},
         {"author", choices.author},
         {"logo", choices.logo ? QByteArray::fromStdString(*choices.logo).toBase64().toStdString() : Json()},
         {"all_channels", choices.allChannels},
         {"notes", choices.notes},
         {"signature", choices.signature},
         {"settings", choices.settings},
         {"table_rows", choices.tableRows}});
}

ReportChoices toReportChoices(const Json& value) {
    ReportChoices choices{json::toText(value["title"]), json::toText(value["author"])};
    if (const std::string logo = value["logo"].textOr(); !logo.empty()) {
        choices.logo = std::make_shared<const std::string>(
            QByteArray::fromBase64(QByteArray::fromStdString(logo)).toStdString());
        if (!isLogo(*choices.logo))
            throw Error(ErrorKind::Usage, logoRule);
    }
    choices.allChannels = value["all_channels"].booleanOr(choices.allChannels);
    choices.notes = value["notes"].booleanOr(choices.notes);
    choices.signature = value["signature"].booleanOr(choices.signature);
    choices.settings = value["settings"].booleanOr(choices.settings);
    choices.tableRows =
        int(std::clamp<int64_t>(value["table_rows"].integerOr(choices.tableRows), 0, mostTableRows));
    return choices;
}

} // namespace sidelobe
