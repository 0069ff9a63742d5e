#include "core/base/text.h"
#include "core/io/readers.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"
#include "core/io/text/plan.h"
#include "core/io/text/table.h"
#include "core/io/workbook/book.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

using namespace workbook;

struct SheetText {
    std::unique_ptr<TextFile> text;
    SheetFindings findings;
};

std::vector<SheetText> textsOf(Input& input, const Book& book) {
    std::vector<SheetText> texts(book.sheets.size());
    int64_t bytes = 0;
    streamArchive(input, [&](const std::string& name, const MoreBytes& more) {
        const auto sheet = std::ranges::find(book.sheets, lowerCase(name), &Sheet::part);
        if (sheet == book.sheets.end())
            return;
        SheetText& own = texts[size_t(sheet - book.sheets.begin())];
        own.text = std::make_unique<TextFile>(input, "");
        own.findings = writeAsText(input, book, *sheet, more, *own.text);
        bytes += own.text->end;
        input.checkUnpackedSize(bytes);
    });
    return texts;
}

using NamedTable = std::pair<std::string, Recording>;

int64_t lengthOf(const NamedTable& table) {
    return table.second.channels.empty() ? 0 : table.second.channels[0].sampleCount();
}

/// So that channel 0 is the recording, and not a sheet of settings before it, short sheets come last.
void join(std::vector<NamedTable> tables, Recording& all) {
    const int64_t longest = lengthOf(*std::ranges::max_element(tables, {}, lengthOf));
    std::ranges::stable_partition(tables, [&](const NamedTable& table) {
        return lengthOf(table) > std::min<int64_t>(32, longest / 4);
    });
    for (auto& [name, table] : tables) {
        const bool named = tables.size() > 1;
        for (size_t index = 0; index < table.channels.size(); ++index) {
            Channel& channel = all.channels.emplace_back(std::move(table.channels[index]));
            if (named)
                channel.name =
                    name + "/" + (channel.name.empty() ? fmt::format("Channel {}", index) : channel.name);
        }
        for (const auto messages : {&Recording::notes, &Recording::warnings})
            for (const std::string& message : table.*messages)
                (all.*messages).push_back(named ? fmt::format("Sheet \"{}\": {}", name, message) : message);
        for (Scalar& scalar : table.scalars)
            if (all.scalars.size() < limits::scalars)
                all.scalars.push_back({named ? name + "/" + scalar.name : scalar.name, scalar.text,
                                       scalar.number, scalar.unit});
    }
}

} // namespace

bool isWorkbook(const Input& input) {
    const std::string_view first = firstMemberName(input);
    return !first.empty() &&
           (isOneOf(input.extension, "xlsx xlsm") || first == "[Content_Types].xml" ||
            first.starts_with("_rels/") || first.starts_with("docProps/") || first.starts_with("xl/"));
}

Recording readWorkbook(Input& input) {
    Book book = readBook(input);
    if (book.sheets.empty())
        throw input.error("is an Office file with no sheets in XML, such as XLSB. Save it as XLSX or CSV.");
    Recording all{.format = "Excel XLSX"};
    if (std::ssize(book.sheets) > limits::tables) {
        book.sheets.resize(limits::tables);
        all.warnings.push_back(
            fmt::format("Only the first {} sheets were read, which is the limit.", limits::tables));
    }
    const std::vector<SheetText> texts = textsOf(input, book);
    std::string().swap(book.texts);

    std::vector<NamedTable> tables;
    std::exception_ptr refusal;
    int64_t channelCount = 0;
    for (size_t index = 0; index < texts.size(); ++index) {
        const auto& [text, findings] = texts[index];
        const std::string& name = book.sheets[index].name;
        if (findings.uncomputed > 0)
            all.warnings.push_back(
                fmt::format("{} formula(s) in sheet \"{}\" have no value. Open the workbook in a "
                            "spreadsheet program, and save it.",
                            findings.uncomputed, name));
        if (findings.width == 0)
            continue;
        try {
            if (!findings.doubtfulText.empty())
                throw doubtfulMark(input, findings.doubtfulText, fmt::format("in sheet \"{}\"", name));
            text->skipRows(input.options.skipRows);
            // Whole lines of a text may have been pasted into one column.
            tables.emplace_back(
                name, readTables(input, *text, findings.width > 1 ? std::optional('\t') : std::nullopt));
            channelCount += std::ssize(tables.back().second.channels);
            input.checkChannelCount(channelCount);
        } catch (const NeedsOptions& error) {
            const bool noTable = isOneOf(error.option(), "separator format");
            const std::string_view cause =
                std::string_view(error.what()).substr(toUtf8(input.path).size() + 2);
            if (noTable)
                all.notes.push_back(fmt::format("Sheet \"{}\" has no table of numbers.", name));
            else
                all.warnings.push_back(fmt::format("Sheet \"{}\" was left out: {}", name, cause));
            // What an option would settle must not make another sheet the first.
            if (!noTable && tables.empty() && text->end > 4096)
                throw;
            refusal = refusal || noTable ? refusal : std::current_exception();
        }
    }
    if (tables.empty() && refusal)
        std::rethrow_exception(refusal);
    if (tables.empty())
        throw input.error("is a workbook with no table of numbers in any sheet.{}{}",
                          all.warnings.empty() ? "" : " ", all.warnings.empty() ? "" : all.warnings[0]);
    join(std::move(tables), all);
    return all;
}

} // namespace sidelobe::io
