// What each system's half of core/platform must do alike. The program is its own child process.

#include "core/platform/dynamic_library.h"
#include "core/platform/file.h"
#include "core/platform/process.h"
#include "core/platform/shared_memory.h"
#include "core/platform/system.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <cstdio>
#include <future>

using namespace sidelobe;
using namespace std::string_literals;

namespace {

constexpr size_t sharedBytes = 1 << 20;

std::span<const std::byte> bytesOf(std::string_view text) {
    return std::as_bytes(std::span(text));
}

std::string received(const Pipe& pipe, size_t size) {
    std::string text(size, '\0');
    return pipe.read(std::as_writable_bytes(std::span(text))) ? text : "the pipe closed";
}

std::string textAt(const InputFile& file, int64_t offset, size_t size) {
    std::string text(size, '\0');
    text.resize(file.readSome(offset, std::as_writable_bytes(std::span(text))));
    return text;
}

ChildProcess startChild(const std::vector<std::string>& arguments) {
    return {siblingProgram("platform_system_test"), arguments};
}

/// Does what the first argument says, and then echoes its input.
int runChild(const std::vector<std::string>& arguments) {
    const Pipe pipe = Pipe::toParent();
    std::puts("This line must stay out of the pipe.");
    std::fflush(stdout);
    if (arguments[1] == "child-arguments") {
        for (const std::string& argument : std::span(arguments).subspan(2))
            pipe.write(bytesOf(argument + "|"));
    } else if (arguments[1] == "child-memory") {
        SharedMemory(arguments[2], sharedBytes).bytes().back() = std::byte{42};
    }
    for (std::array<std::byte, 1> byte{}; pipe.read(byte);)
        pipe.write(byte);
    return 0;
}

} // namespace

class SystemTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;

private slots:
    // moc cannot read raw strings that hold backslashes and quotes.
    void passesArgumentsUnchanged() {
        const ChildProcess child =
            startChild({"child-arguments", "", "two words", "C:\\folder\\", "a\\\"b\"", "%PATH% é 音"});
        const std::string expected = "|two words|C:\\folder\\|a\\\"b\"|%PATH% é 音|";
        QCOMPARE(received(child.pipe(), expected.size()), expected);
    }

    void pipeCarriesEveryByte() {
        const ChildProcess child = startChild({"child-echo"});
        const std::string text = "\r\n\n\x1a\0\xff"s;
        QVERIFY(child.pipe().write(bytesOf(text)));
        QCOMPARE(received(child.pipe(), text.size()), text);
    }

    void killingEndsAWaitingRead() {
        ChildProcess child = startChild({"child-echo"});
        auto reading = std::async(std::launch::async, [&] { return received(child.pipe(), 1); });
        QTest::qSleep(50);
        child.kill();
        QCOMPARE(reading.get(), "the pipe closed"s);
    }

    void childWritesSharedMemory() {
        const SharedMemory memory(sharedBytes);
        const ChildProcess child = startChild({"child-memory", memory.name()});
        QVERIFY(child.pipe().write(bytesOf("?")));
        QCOMPARE(received(child.pipe(), 1), "?"s);
        QCOMPARE(int(memory.bytes().back()), 42);
    }

    void missingProgramsAndLibrariesAreReported() {
        QVERIFY_THROWS_EXCEPTION(Error, ChildProcess(scratch.path("missing"), {}));
        const DynamicLibrary library(scratch.path("missing-library"));
        QVERIFY(!library.loaded());
        QVERIFY(library.failure().find("missing-library") != std::string::npos);
    }

    void readsUpToTheEndOfAFile() {
        const InputFile file(scratch.write("é 音", "0123456789"));
        QCOMPARE(file.size(), 10);
        QCOMPARE(textAt(file, 7, 100), "789"s);
        QCOMPARE(textAt(file, (int64_t(1) << 32) + 1, 4), ""s);
        QVERIFY_THROWS_EXCEPTION(Error, textAt(file, -1, 4));
        QVERIFY_THROWS_EXCEPTION(Error, InputFile(scratch.path("")));
    }

    void outputReplacesAFileOnlyOnCommit() {
        const Path path = scratch.write("out é", "old");
        OutputFile output(path);
        output.write("a new text");
        output.writeAt(2, bytesOf("NEW"));
        QCOMPARE(textAt(InputFile(path), 0, 100), "old"s);
        output.commit();
        QCOMPARE(textAt(InputFile(path), 0, 100), "a NEW text"s);
    }

    void absolutePathsKeepANetworkShare() {
        QCOMPARE(toUtf8(absolutePath("a.wav")), toUtf8(std::filesystem::current_path() / "a.wav"));
        const Path share = Path("//server/share/a.wav").make_preferred();
        QCOMPARE(toUtf8(absolutePath(share)), toUtf8(share));
    }
};

int main(int argc, char** argv) {
    const std::vector<std::string> arguments = programArguments(argc, argv);
    if (arguments.size() > 1 && arguments[1].starts_with("child-"))
        return runChild(arguments);
    SystemTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "system_test.moc"
