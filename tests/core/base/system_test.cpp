// What each system's half of core/base/platform must do alike. The program is its own child process.

#include "core/base/platform/dynamic_library.h"
#include "core/base/platform/file.h"
#include "core/base/platform/file_lock.h"
#include "core/base/platform/process.h"
#include "core/base/platform/shared_memory.h"
#include "core/base/platform/system.h"
#include "core/base/platform/unfinished.h"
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
    return {siblingProgram("base_system_test"), arguments};
}

/// Does what the first argument says, and then echoes its input.
int runChild(const std::vector<std::string>& arguments) {
    const Pipe pipe = Pipe::toParent();
    std::puts("This line must stay out of the pipe.");
    std::fflush(stdout);
    if (arguments[1] == "child-arguments") {
        for (const std::string& argument : std::span(arguments).subspan(2))
            pipe.write(bytesOf(argument + "|"));
    } else if (arguments[1] == "child-file") {
        const InputFile file("lent", {std::stoll(arguments[2]), std::stoll(arguments[3])});
        pipe.write(bytesOf(textAt(file, 0, 100)));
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

    void aFileThatIsReplacedStaysReadableHereAndInAChild() {
        const Path path = scratch.write("held", "old");
        InputFile held(path);
        held.watch();
        OutputFile output(path);
        output.write("new");
        output.commit();
        QVERIFY(InputFile(path).stamp().number != held.stamp().number);
        QCOMPARE(textAt(InputFile(path), 0, 100), "new"s);
        QCOMPARE(textAt(held, 0, 100), "old"s);
        held.checkUnchanged();
        const LentFile lent = held.lend();
        const ChildProcess child =
            startChild({"child-file", std::to_string(lent.process), std::to_string(lent.handle)});
        QCOMPARE(received(child.pipe(), 3), "old"s);
    }

    void aWatchedFileMayOnlyGrow() {
        InputFile file(scratch.write("log", "head 123"));
        file.watch();
        scratch.write("log", "HEAD 123456");
        file.checkUnchanged();
        scratch.write("log", "HEAD 923456789");
        QVERIFY_THROWS_EXCEPTION(Error, file.checkUnchanged());
    }

    void aWriteProtectedFileIsRefused() {
        const Path path = scratch.write("protected", "kept");
        std::filesystem::permissions(path, std::filesystem::perms::owner_read);
        QVERIFY_THROWS_EXCEPTION(Error, OutputFile{path});
    }

    void whatIsInUseIsNotRemoved() {
        const Path folder = scratch.path("private") / "cache";
        makePrivateFolder(folder);
        OutputFile output(folder / "entry", Audience::Private);
        const Path leftover = folder / unfinishedName();
        std::filesystem::rename(scratch.write("leftover", ""), leftover);
        sweep(folder);
        QVERIFY(exists(output.temporaryPath()) && !exists(leftover));
        {
            const InputFile reading(output.temporaryPath());
            reading.markInUse();
            output.commit();
            QVERIFY(!removeUnlessInUse(output.path()));
        }
        QVERIFY(removeUnlessInUse(output.path()) && std::filesystem::is_empty(folder));
    }

    void locksOnTheSameBytesExcludeEachOther() {
        const FileLock one(scratch.path("lock"), FileLock::IfMissing::Create);
        const FileLock other(scratch.path("lock"), FileLock::IfMissing::Create);
        QCOMPARE(one.take(3, 1), Locking::Held);
        QCOMPARE(other.take(0, 10), Locking::Busy);
        QCOMPARE(other.take(4, 1), Locking::Held);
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
