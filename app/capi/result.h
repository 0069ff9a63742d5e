#pragma once

#include "core/analyses/result.h"

#include <mutex>

struct sidelobe_analysis {
    /// `done` holds the keys of the JSON that tell of the work.
    sidelobe_analysis(std::vector<sidelobe::Result> found, bool inDecibels, sidelobe::Json done);

    std::vector<sidelobe::Result> results;
    bool decibels = false;
    sidelobe::Json work;
    std::string json;

    /// The texts that were handed out, by their form and key.
    mutable std::map<std::pair<int, std::string>, std::string> texts;
    mutable std::mutex textsMutex;
};
