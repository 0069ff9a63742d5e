#pragma once

#include "core/base/platform/file.h"
#include "core/project/derived.h"
#include "ui/session/job_runner.h"

#include <QTimer>

#include <deque>

namespace sidelobe::ui {

class Deriver;
class Session;

/// It keeps its recording alive, and differs from the pointer of an earlier opening of the same file.
using ChannelPointer = std::shared_ptr<const Channel>;

/// The recordings behind the workspace's files. It opens them in the background, and watches them on disk.
/// A derived channel is a recording here too, under its id.
class Library : public QObject {
    Q_OBJECT

public:
    explicit Library(Session& session);
    ~Library() override;

    /// Adds the file to the workspace once it has opened, and shows it if `activate` or if it is the only
    /// one.
    void open(const Path& path, const OpenOptions& options = {}, bool activate = true);
    /// Opens a file of the workspace again, from this place and with these options.
    void reopen(int file, const Path& path, const OpenOptions& options);
    /// As reopen(), and looks for the other missing files by the same move.
    void relocate(int file, const Path& path);
    /// As open(), or as reopen() with a `file`, for a recording that is open already. `named` learns its id
    /// before anyone else does.
    void show(std::optional<int> file, const Path& path, const OpenOptions& options,
              std::shared_ptr<const Recording> recording, const std::function<void(int)>& named);
    /// Puts a later snapshot in the place of a file's recording, with the channels that were derived from it.
    /// It tells nobody.
    void grow(int file, std::shared_ptr<const Recording> recording,
              std::span<const std::pair<Derivation, std::shared_ptr<const Recording>>> derived);
    /// Takes the file as it is on disk now.
    void watchAgain(int file);
    /// Forgets every recording, and opens those of the workspace.
    void reopenAll();

    /// These are null while the file is being opened, and if that failed.
    std::shared_ptr<const Recording> recording(int file) const;
    ChannelPointer channel(ChannelRef channel) const;
    /// Of the files that have opened, and the derived channels that are ready.
    OpenRecordings recordings() const;

    /// Empty if all is well with the file.
    QString problem(int file) const;

    /// Compares the files on disk with how they were at opening. A timer calls this too.
    void checkFiles();

signals:
    /// A recording or a problem has come or gone.
    void changed();
    void opened(int file);
    /// `option` is the one that settles it. If nothing is connected, the user is told the message.
    void needsOptions(const sidelobe::Path& path, const sidelobe::OpenOptions& options,
                      const QString& message, const QString& option);
    void problemFound(int file, const QString& message, bool missing);

private:
    struct Request {
        std::optional<int> file; ///< none for a new one
        Path path;
        OpenOptions options;
        bool activate = false;
    };
    struct Opened {
        std::shared_ptr<const Recording> recording;
        std::vector<std::optional<FileStamp>> stamps; ///< of recording->files
        QString problem;
    };

    OpenRecordings openFiles() const;
    void announce();
    void enqueue(Request request);
    void openNext();
    void accept(const Request& request, Opened result, const std::function<void(int)>& named = {});
    void refuse(const Request& request, const std::exception& error);
    void compareStamps(int file, const std::vector<std::optional<FileStamp>>& now);

    Session& session_;
    std::map<int, Opened> opened_;
    std::deque<Request> requests_;
    QTimer watchTimer_;
    JobRunner opener_;
    JobRunner watcher_;
    std::unique_ptr<Deriver> deriver_;
};

} // namespace sidelobe::ui
