#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sidelobe::capi {

/// Options as the C functions take them: "rate=2.4M; iq". A name alone has the value "true".
class Options {
public:
    /// The text may be null.
    explicit Options(const char* text);

    const std::map<std::string, std::string>& values() const { return values_; }

    /// Each of these throws ErrorKind::Usage for a value of the wrong kind.
    std::optional<std::string> text(const std::string& name);
    std::optional<double> number(const std::string& name);
    std::optional<int64_t> whole(const std::string& name, int64_t least, int64_t most);
    bool flag(const std::string& name);

    /// Throws if there is an option that nobody has asked for.
    void refuseOthers() const;

private:
    std::map<std::string, std::string> values_;
    std::vector<std::string> known_;
};

} // namespace sidelobe::capi
