#include "http/decompress.hpp"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "support/text.hpp"

namespace runabout {
namespace {

using Unpacked = std::optional<std::string>;
using Chunk = std::array<std::uint8_t, 16384>;

/// `fill` writes to a chunk and gives how much: none at the end, and a negative number if the data is bad.
Unpacked collect(std::size_t limit, const auto& fill) {
  std::string all;
  for (Chunk chunk; all.size() <= limit;) {
    const std::ptrdiff_t size = fill(chunk);
    if (size < 0) return std::nullopt;
    if (size == 0) break;
    all.append(reinterpret_cast<const char*>(chunk.data()), size);
  }
  return all;
}

Unpacked inflate_with(int window_bits, std::string_view packed, std::size_t limit) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, window_bits) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  return collect(limit, [&](Chunk& chunk) {
    stream.next_out = chunk.data();
    stream.avail_out = chunk.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    return status == Z_OK || status == Z_STREAM_END ? stream.next_out - chunk.data() : -1;
  });
}

Unpacked gzip(std::string_view packed, std::size_t limit) {
  constexpr int either_header = 32;
  return inflate_with(MAX_WBITS + either_header, packed, limit);
}

/// Some servers leave zlib's header out.
Unpacked deflated(std::string_view packed, std::size_t limit) {
  Unpacked unpacked = gzip(packed, limit);
  return unpacked ? unpacked : inflate_with(-MAX_WBITS, packed, limit);
}

Unpacked brotli(std::string_view packed, std::size_t limit) {
  const std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> state(
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  const auto* in = reinterpret_cast<const std::uint8_t*>(packed.data());
  std::size_t left = packed.size();
  return collect(limit, [&](Chunk& chunk) {
    std::uint8_t* out = chunk.data();
    std::size_t room = chunk.size();
    const auto result = BrotliDecoderDecompressStream(state.get(), &left, &in, &room, &out, nullptr);
    const bool is_bad =
        result == BROTLI_DECODER_RESULT_ERROR || result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT;
    return is_bad ? -1 : out - chunk.data();
  });
}

Unpacked zstd(std::string_view packed, std::size_t limit) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer in{packed.data(), packed.size(), 0};
  std::size_t awaited = 0;  // is zero between frames
  return collect(limit, [&](Chunk& chunk) -> std::ptrdiff_t {
    ZSTD_outBuffer out{chunk.data(), chunk.size(), 0};
    while (out.pos == 0 && (in.pos < in.size || awaited > 0)) {
      awaited = ZSTD_decompressStream(state.get(), &out, &in);
      if (ZSTD_isError(awaited) != 0 || (out.pos == 0 && in.pos == in.size && awaited > 0)) return -1;
    }
    return static_cast<std::ptrdiff_t>(out.pos);
  });
}

}  // namespace

bool decompress(Response& response, std::size_t limit) {
  using Decoder = Unpacked (*)(std::string_view, std::size_t);
  static const std::map<std::string, Decoder> known{
      {"gzip", gzip}, {"x-gzip", gzip}, {"deflate", deflated}, {"br", brotli}, {"zstd", zstd}};
  std::vector<Decoder> applied;
  for (const Field& header : response.headers) {
    if (!equal_ignoring_case(header.name, "Content-Encoding")) continue;
    for (const std::string_view name : split(header.value, ',')) {
      if (const auto found = known.find(lower_case(trim(name))); found != known.end())
        applied.push_back(found->second);
    }
  }
  for (; !applied.empty() && !response.body.empty() && response.body.size() <= limit; applied.pop_back()) {
    Unpacked unpacked = applied.back()(response.body, limit);
    if (!unpacked) return false;
    response.body = std::move(*unpacked);
  }
  return true;
}

}  // namespace runabout
