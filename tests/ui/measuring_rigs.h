#pragma once

// Recordings that suit every analysis between them, and the hands that measure them in the window.

#include "core/analyses/analysis.h"
#include "core/base/json.h"
#include "tests/ui/dialog_hands.h"

#include <QProcess>

#include <random>

namespace sidelobe::ui {

constexpr int rateHz = 16384;

inline Path openThree(Workbench& bench, const char* name, const std::vector<float>& samples) {
    const Path path = bench.scratch.write(name, std::as_bytes(std::span(samples)));
    bench.window.open({path}, {{"rate", std::to_string(rateHz)}, {"channels", "3"}});
    returnTo(bench.window);
    return path;
}

/// Three channels of different levels, with a steady tone, a burst, noise, and perhaps a second tone.
inline Path openRig(Workbench& bench, double secondTone = 0) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 1e-4);
    std::vector<float> samples;
    for (int index = 0; index < 4 * rateHz; ++index) {
        const double at = double(index) / rateHz;
        const double shared = sine(1000, at) + 1e-3 * sine(3000, at) + secondTone * sine(1170, at) +
                              (at >= 3 && at < 3.2 ? 0.01 * sine(5500, at) : 0);
        for (const double gain : {0.4, 0.2, 0.05})
            samples.push_back(float(gain * shared + noise(random)));
    }
    return openThree(bench, secondTone > 0 ? "pair.f32" : "rig.f32", samples);
}

/// Bursts of a keyed tone in all three channels.
inline Path openKeying(Workbench& bench) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 1e-3);
    std::vector<float> samples;
    for (int index = 0; index < 4 * rateHz; ++index) {
        const int symbol = index % rateHz / 128;
        const bool on = symbol < 32 && (0xabcd5a93U >> symbol & 1) != 0;
        for (const double gain : {0.4, 0.2, 0.05})
            samples.push_back(float((on ? gain : 0) * sine(3000, double(index) / rateHz) + noise(random)));
    }
    return openThree(bench, "keying.f32", samples);
}

/// QPSK of 512 symbols a second in all three channels.
inline Path openModem(Workbench& bench) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 1e-3);
    std::vector<float> samples;
    double turns = 0;
    for (int index = 0; index < 4 * rateHz; ++index) {
        turns = index % 32 == 0 ? double(random() % 4) / 4 : turns;
        for (const double gain : {0.4, 0.2, 0.05})
            samples.push_back(float(gain * sine(1, 3000.0 * index / rateHz + turns) + noise(random)));
    }
    return openThree(bench, "modem.f32", samples);
}

/// A hit each second in the first channel, and the ringing of a mode in the other two.
inline Path openKnocks(Workbench& bench) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 1e-4);
    std::vector<float> samples;
    for (int index = 0; index < 4 * rateHz; ++index) {
        const double since = double((index + rateHz / 4) % rateHz) / rateHz;
        const double ringing = std::exp(-20 * since) * sine(700, since);
        for (const double value : {since == 0 ? 0.5 : 0, 0.2 * ringing, 0.05 * ringing})
            samples.push_back(float(value + noise(random)));
    }
    return openThree(bench, "knocks.f32", samples);
}

inline void trigger(Workbench& bench, const QString& action) {
    bench.window.refreshCommands();
    bench.window.action(action)->trigger();
    returnTo(bench.window);
}

/// Picks the entry of a list, or else types the text.
inline void enter(Workbench& bench, const std::string& name, const QString& text) {
    returnTo(bench.window);
    auto* box = bench.find<QComboBox>(name.c_str());
    if (const int index = box != nullptr ? box->findText(text) : -1; index >= 0) {
        box->setCurrentIndex(index);
        emit box->activated(index);
    } else {
        bench.type(name.c_str(), text);
    }
    returnTo(bench.window);
}

inline QString textOf(const Workbench& bench, const char* label) {
    return bench.find<QLabel>(label)->text();
}

inline Json printedBy(const QStringList& words) {
    QProcess command;
    command.start(QCoreApplication::applicationDirPath() + "/sidelobe-cli", words + QStringList{"--json"});
    command.waitForFinished();
    if (command.exitCode() != 0 && command.exitCode() != int(ErrorKind::CheckFailed))
        qFatal("%s", command.readAllStandardError().constData());
    return Json::parse(command.readAllStandardOutput().toStdString());
}

inline QString baselineOf(const Path& rig) {
    QString output = pathText(rig) + ".json";
    printedBy({"baseline", pathText(rig), "--channels=3", "--rate", QString::number(rateHz), "-o", output});
    return output;
}

/// Adds it for all channels. If it needs more, the values of its example are tried one by one.
inline bool add(Workbench& bench, const Analysis& analysis, const Path& rig) {
    trigger(bench, "measure-" + toQString(analysis.name));
    if (analysis.runJointly == nullptr)
        enter(bench, "parameter-channel", "All");
    for (const Parameter& parameter : analysis.inputs + analysis.parameters) {
        const QRegularExpression option("--" + toQString(parameter.name) + "[ =](\\S+)");
        const QString value = parameter.name == "baseline"
                                  ? baselineOf(rig)
                                  : option.match(toQString(analysis.example)).captured(1);
        if (bench.measured().result() || value.isEmpty() ||
            !bench.find(("parameter-" + parameter.name).c_str()))
            continue;
        const Workspace before = bench.session.workspace();
        enter(bench, "parameter-" + parameter.name, value);
        if (!bench.measured().result())
            bench.session.edit([&](Workspace& workspace) { workspace = before; });
        returnTo(bench.window);
    }
    return bench.measured().result() &&
           std::ranges::count(*bench.measured().results(), "no result", &Result::summary) == 0;
}

/// Opens one recording after another, until one suits the analysis.
inline Path openAndMeasure(Workbench& bench, const Analysis& analysis) {
    Path path;
    const auto oneTone = +[](Workbench& own) { return openRig(own); };
    const auto twoTones = +[](Workbench& own) { return openRig(own, 1); };
    for (const auto open : {oneTone, twoTones, &openKnocks, &openKeying, &openModem}) {
        bench.session.edit([](Workspace& workspace) { workspace.settings.measurements.clear(); });
        path = open(bench);
        selectTime(bench.session, {0.5, 3.5});
        if (add(bench, analysis, path))
            break;
    }
    return path;
}

inline bool agree(double one, double other) {
    return one == other || (std::isnan(one) && std::isnan(other)) ||
           within(one, other, 1e-9 * std::abs(other));
}

/// How many numbers `expected` holds, or a negative count if `own` lacks one of them.
inline int numbersAlike(const Json& own, const Json& expected) {
    constexpr int differs = -1'000'000;
    if (expected.isNumber() || expected.isNull())
        return agree(own.numberOr(NAN), expected.numberOr(NAN)) ? int(expected.isNumber()) : differs;
    int count = 0;
    const auto include = [&](int more) { count = count < 0 || more < 0 ? differs : count + more; };
    for (size_t index = 0; expected.isArray() && index < expected.size(); ++index)
        include(own.size() == expected.size() ? numbersAlike(own.item(index), expected.item(index))
                                              : differs);
    // The window looks for every doubt, and the command line only for those that it needs.
    for (const auto& [key, value] : expected.members())
        include(key == "doubts" || key == "notes" ? 0 : numbersAlike(own[key], value));
    return count;
}

inline void addRowForEachAnalysis() {
    QTest::addColumn<QString>("name");
    for (const Analysis& analysis : analysisTable())
        QTest::newRow(analysis.name.c_str()) << toQString(analysis.name);
}

} // namespace sidelobe::ui
