#include "core/project/recovery.h"

#include "core/project/workspace_file.h"

#include <QDir>
#include <QLockFile>
#include <QUuid>

namespace sidelobe {
namespace {

constexpr const char* adoptedSuffix = ".adopted.sidelobe";

std::unique_ptr<QLockFile> lockOf(const Path& copy) {
    auto lock = std::make_unique<QLockFile>(QString::fromStdString(toUtf8(copy) + ".lock"));
    // A lock is then stale only once its process has gone, however old it is.
    lock->setStaleLockTime(0);
    return lock;
}

} // namespace

Recovery::Recovery(Path folder)
    : folder_(std::move(folder)),
      file_(folder_ / (QUuid::createUuid().toString(QUuid::Id128).toStdString() + ".sidelobe")),
      lock_(lockOf(file_)) {}

Recovery::~Recovery() {
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
}

void Recovery::save(const Workspace& workspace) {
    claim();
    saveWorkspace(file_, workspace, Audience::Private);
}

void Recovery::claim() {
    try {
        makePrivateFolder(folder_);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
        // The copy is private in any folder. If there is none, its write names the cause.
    }
    if (!lock_->isLocked())
        lock_->tryLock(0);
}

Path Recovery::findAbandoned() const {
    const QDir folder(QString::fromStdString(toUtf8(folder_)));
    for (const QString& name : folder.entryList({"*.sidelobe"}, QDir::Files, QDir::Time)) {
        Path copy = folder_ / pathFromUtf8(name.toStdString());
        if (copy != file_ && lockOf(copy)->tryLock(0))
            return copy;
    }
    return {};
}

Workspace Recovery::adopt(const Path& abandoned) {
    std::error_code ignored;
    Workspace workspace;
    try {
        workspace = loadWorkspace(abandoned);
    } catch (const Error&) {
        std::filesystem::rename(abandoned, Path(abandoned).replace_extension("unreadable"), ignored);
        throw;
    }
    if (workspace.savedAs.filename() == abandoned.filename())
        workspace.savedAs.clear();
    std::filesystem::remove(file_, ignored);
    file_.replace_extension().replace_extension(adoptedSuffix);
    lock_ = lockOf(file_);
    claim();
    std::filesystem::rename(abandoned, file_, ignored);
    return workspace;
}

bool Recovery::wasAdopted(const Path& abandoned) {
    return toUtf8(abandoned).ends_with(adoptedSuffix);
}

} // namespace sidelobe
