/* Notes the key by which a launch tells what a std::function holds. Part of guards.h.
 *   rate = looplift_lambda<double(double), 0, 1234>::note<0, 8>([k](double y) { return -k * y; });
 * Keys are noted before `main` begins. One that is still null matches no function. */
#ifndef LOOPLIFT_CALLABLES_H
#define LOOPLIFT_CALLABLES_H

#pragma GCC system_header

#if __cplusplus >= 201103L

/* Defined by callable_keys.h, where the standard library's names are known. */
template <class Signature, class Callable> void *looplift_key_of();

template <class Signature, class Callable> void *looplift_place_of_key() {
  static void *key = looplift_key_of<Signature, Callable>();
  return &key;
}

/* For the lambda at that place of that unit. */
template <class Signature, int unit, unsigned place> struct looplift_lambda {
  static void *key;

  /* Other units may read the same text. `bytes` is the size that the kernels expect. */
  template <int reader, unsigned bytes, class Closure>
  static constexpr Closure note(Closure &&closure) {
    return (void)&noted < Closure, reader == unit && sizeof(Closure) == bytes > ::done,
           static_cast<Closure &&>(closure);
  }

private:
  template <class Closure, bool is_meant> struct noted {
    static const bool done;
  };
};

template <class Signature, int unit, unsigned place>
void *looplift_lambda<Signature, unit, place>::key;

template <class Signature, int unit, unsigned place>
template <class Closure, bool is_meant>
const bool looplift_lambda<Signature, unit, place>::noted<Closure, is_meant>::done =
    is_meant && (key = looplift_key_of<Signature, Closure>()) != nullptr;

#endif
#endif
