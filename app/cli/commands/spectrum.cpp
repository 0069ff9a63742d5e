#include "app/cli/commands.h"
#include "app/cli/spectra.h"
#include "core/present/plot_file.h"

namespace sidelobe::cli {
namespace {

constexpr int64_t listedPeaks = 8;
constexpr int64_t markedPeaks = 5;

void run(Session& session) {
    const Recording recording = openInput(session);
    const std::optional<Path> output = session.output(tableAndPictureExtensions());
    const std::vector<ChannelSpectrum> spectra = computeSpectra(session, selectedOrigins(session, recording));
    if (output && isPicture(*output))
        savePicture(*output, spectrumPlot(spectra, markedPeaks), session.control());
    else if (output)
        writeTable(*output, spectrumTable(spectra, session.arguments().has("db")), session.control());
    finishWithPeaks(session, spectra, listedPeaks);
}

} // namespace

Command spectrumCommand() {
    return {.name = "spectrum",
            .summary = "The averaged spectrum, and its strongest peaks",
            .example = "spectrum capture.cu8 --rate 2.4M --size 8192 --db -o spectrum.csv",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = outputOptions("Write .npy, .csv, .png or .pdf") + analysisOptions("average") +
                       computeOptions() + recordingOptions(),
            .run = run};
}

} // namespace sidelobe::cli
