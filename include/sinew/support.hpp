// What Sinew's C++ calls take and return. Include sinew.hpp. SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef SINEW_SUPPORT_HPP
#define SINEW_SUPPORT_HPP

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

#include "../sinew.h"

namespace sinew {

// The outcome of a call. It is true on success.
class [[nodiscard]] Status {
public:
    Status(SinewStatus code) : code_(code), message_(code == SINEW_OK ? "" : sinew_error_get_message()) {}
    Status(SinewStatus code, const char *message) : code_(code), message_(message) {}

    explicit operator bool() const { return code_ == SINEW_OK; }
    SinewStatus code() const { return code_; }
    // It lasts until this thread's next failed call.
    const char *message() const { return message_; }

private:
    SinewStatus code_;
    const char *message_;
};

// A borrowed array: a pointer, a count and a stride in bytes. Any contiguous container converts to one.
template <typename T> struct Span {
    T *data = nullptr;
    uint32_t count = 0;
    uint32_t stride = 0;

    Span() = default;
    Span(T *first, uint32_t size, uint32_t bytes_apart = 0) : data(first), count(size), stride(bytes_apart) {}

    template <typename Container,
              typename Item = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>,
              typename = std::enable_if_t<std::is_same_v<const Item, const T> && std::is_convertible_v<Item *, T *>>>
    Span(Container &&items) : Span(std::data(items), static_cast<uint32_t>(std::size(items))) {}

    template <typename Item, typename = std::enable_if_t<std::is_same_v<const Item, T>>>
    Span(Span<Item> items) : Span(items.data, items.count, items.stride) {}

    // As a descriptor's field.
    operator SinewArray() const { return {data, count, stride}; }
};

// All of a container.
template <typename Container> auto all(Container &items) {
    return Span<std::remove_pointer_t<decltype(std::data(items))>>(items);
}

// A single item.
template <typename T> Span<T> one(T &item) { return {&item, 1}; }

// One member of each item, in place: `members(actors, &Actor::base)`.
template <typename Container, typename Item, typename Member> auto members(Container &items, Member Item::*member) {
    auto *first = std::empty(items) ? nullptr : &(std::data(items)->*member);
    return Span<std::remove_pointer_t<decltype(first)>>(first, all(items).count, sizeof(*std::data(items)));
}

// A borrowed array whose items follow one another, such as text or bytes.
template <typename T> struct Packed {
    T *data = nullptr;
    uint32_t count = 0;

    Packed() = default;
    Packed(T *first, uint32_t size) : data(first), count(size) {}

    template <typename Container, typename = std::enable_if_t<std::is_constructible_v<Span<T>, Container &>>,
              typename = decltype(std::size(std::declval<Container &>()))>
    Packed(Container &&items) : Packed(std::data(items), static_cast<uint32_t>(std::size(items))) {}
};

// An array to fill, of whatever type the call's other arguments choose.
struct Items {
    void *data = nullptr;
    uint32_t count = 0;
    uint32_t stride = 0;

    Items() = default;
    template <typename T>
    Items(Span<T> items)
        : data(items.data), count(items.count), stride(items.stride != 0 ? items.stride : uint32_t{sizeof(T)}) {}
};

// A container, such as a std::vector or a std::string, that a call fills and sizes to fit. It is empty after a failure.
template <typename Container> struct Growing {
    Container &items;

    template <typename Call> Status fill(Call call) const {
        uint32_t needed = 0;
        items.resize(items.capacity());
        Status status = call(items, &needed);
        if (needed > items.size() && (status || status.code() == SINEW_ERROR_BUFFER_TOO_SMALL)) {
            items.resize(needed);
            status = call(items, &needed);
        }
        items.resize(status ? needed : 0);
        return status;
    }

    // The same without the closing zero.
    template <typename Call> Status fill_text(Call call) const {
        const Status status = fill(call);
        items.resize(status ? items.size() - 1 : 0);
        return status;
    }
};

// Stands for a buffer: `world.get_events(grow(events))`. Once the container is large enough, nothing allocates.
template <typename Container> Growing<Container> grow(Container &items) { return {items}; }

// An argument that is read: a value or, where the call's comment allows it, `nullptr`.
template <typename T> struct In {
    const T *pointer;

    In(const T &value) : pointer(&value) {}
    In(std::nullptr_t) : pointer(nullptr) {}
};

// Owns an asset, or a file with all that it holds. It converts to its handle.
class Asset {
public:
    Asset() = default;
    explicit Asset(SinewAsset handle) : handle_(handle) {}
    Asset(const Asset &) = delete;
    Asset(Asset &&other) noexcept : handle_(other.release()) {}
    Asset &operator=(const Asset &) = delete;
    Asset &operator=(Asset &&other) noexcept {
        reset(other.release());
        return *this;
    }
    ~Asset() { reset(); }

    operator SinewAsset() const { return handle_; }
    explicit operator bool() const { return handle_.bits != 0; }

    // Gives the handle up without releasing it.
    SinewAsset release() { return std::exchange(handle_, SinewAsset{}); }

    // Releases the handle, and owns another. Worlds that use the asset keep it.
    void reset(SinewAsset handle = {}) {
        const SinewAsset old = std::exchange(handle_, handle);
        if (old.bits != 0) {
            (void)sinew_asset_release(old);
        }
    }

    // Stands for a C call's `out_` argument. If the call fails, the owner keeps what it had.
    class Receiver {
    public:
        explicit Receiver(Asset &owner) : owner_(owner) {}
        Receiver(const Receiver &) = delete;
        Receiver &operator=(const Receiver &) = delete;
        ~Receiver() {
            if (made_.bits != 0) {
                owner_.reset(made_);
            }
        }
        operator SinewAsset *() { return &made_; }

    private:
        Asset &owner_;
        SinewAsset made_{};
    };

private:
    SinewAsset handle_{};
};

} // namespace sinew

#endif // SINEW_SUPPORT_HPP
