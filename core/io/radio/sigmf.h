#pragma once

#include "core/io/support/input.h"

#include <functional>

namespace sidelobe::io {

/// Finds the samples. It takes the name in core:dataset, which is empty for the usual .sigmf-data file.
using DatasetFinder = std::function<FileRange(const std::string& name)>;

Recording describeSigmf(Input& input, const FileRange& metadata, const DatasetFinder& findDataset);

} // namespace sidelobe::io
