#include "core/project/file_parameters.h"

#include "core/analyses/analysis.h"

namespace sidelobe {
namespace {

Path wholePath(const Path& path) {
    return absolutePath(path.empty() ? Path(".") : path).lexically_normal();
}

} // namespace

std::vector<Request> withFilesChanged(std::vector<Request> requests,
                                      const std::function<std::string(const Path&)>& change) {
    for (Request& request : requests) {
        const Analysis* const analysis = findAnalysis(request.name);
        if (analysis == nullptr)
            continue;
        for (const Parameter& parameter : analysis->parameters)
            if (const auto given = request.parameters.find(parameter.name);
                parameter.isFile() && given != request.parameters.end() && !given->second.empty())
                given->second = change(pathFromUtf8(given->second));
    }
    return requests;
}

std::vector<Path> filesNamedBy(std::vector<Request> requests) {
    std::vector<Path> files;
    withFilesChanged(std::move(requests), [&](const Path& file) { return toUtf8(files.emplace_back(file)); });
    return files;
}

std::vector<Request> withFilesRelativeTo(const Path& folder, std::vector<Request> requests) {
    return withFilesChanged(std::move(requests), [&](const Path& file) {
        // No relative path leads to another drive.
        const std::u8string text = wholePath(file).lexically_proximate(wholePath(folder)).generic_u8string();
        return std::string(text.begin(), text.end());
    });
}

std::vector<Request> withFilesFoundFrom(const Path& folder, std::vector<Request> requests) {
    return withFilesChanged(std::move(requests), [&](const Path& file) {
        const Path named = (wholePath(folder) / file).lexically_normal();
        const Path beside = wholePath(folder) / file.filename();
        std::error_code unknown;
        return toUtf8(!exists(named, unknown) && exists(beside, unknown) ? beside : named);
    });
}

} // namespace sidelobe
