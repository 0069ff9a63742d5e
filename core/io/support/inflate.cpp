#include "core/io/support/inflate.h"

#include <zlib.h>

#include <algorithm>

namespace sidelobe::io {

bool inflateRange(Input& input, int64_t offset, int64_t end,
                  const std::function<void(std::string_view)>& use) {
    const ForeignCode foreign(input);
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
    constexpr int64_t step = 64 << 10;
    std::string out(step, '\0');
    std::string in;
    int status = Z_OK;
    for (int64_t at = offset; status == Z_OK;) {
        if (stream.avail_in == 0) {
            in = bytesAt(input.file, at, std::min(step, end - at));
            at += std::ssize(in);
            stream.next_in = reinterpret_cast<Bytef*>(in.data());
            stream.avail_in = uInt(in.size());
            input.reached(at);
        }
        stream.next_out = reinterpret_cast<Bytef*>(out.data());
        stream.avail_out = uInt(out.size());
        status = inflate(&stream, Z_NO_FLUSH);
        input.stepped();
        use(std::string_view(out).substr(0, out.size() - stream.avail_out));
    }
    if (status == Z_DATA_ERROR)
        throw input.error("is damaged: what lies at byte {} does not unpack ({}).", offset,
                          stream.msg ? stream.msg : "bad data");
    return status == Z_STREAM_END;
}

} // namespace sidelobe::io
