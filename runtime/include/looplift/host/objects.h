/* The C++ half of guards.h: guards on objects and containers. Instantiations share their text, so
 * each guard takes an expression of any type and value category, and hands it on as it was. */
#ifndef LOOPLIFT_OBJECTS_H
#define LOOPLIFT_OBJECTS_H

#pragma GCC system_header

#include "holds.h"

#if __cplusplus >= 201103L
#define LOOPLIFT_ANY &&
#define LOOPLIFT_CONSTEXPR constexpr
#define LOOPLIFT_RUNNING (!__builtin_is_constant_evaluated())
#else
#define LOOPLIFT_ANY &
#define LOOPLIFT_CONSTEXPR
#define LOOPLIFT_RUNNING true
#endif

#define LOOPLIFT_NOTHING_RESIDENT (!LOOPLIFT_RUNNING || ::looplift_is_plain())
#define LOOPLIFT_ADDRESS(...) ((void *)__builtin_addressof(__VA_ARGS__))

template <class First, class Second> struct looplift_same {
  enum { value = 0 };
};
template <class Both> struct looplift_same<Both, Both> {
  enum { value = 1 };
};

template <class Type> Type &looplift_some();
/* Exists if the expression whose size is given does. */
template <looplift_size> struct looplift_valid {};

/* What `->` leads to, through a pointer, an iterator or a library's smart pointer. */
template <class Object> LOOPLIFT_CONSTEXPR Object *looplift_target(Object *pointer, int) {
  return pointer;
}
template <class Smart>
LOOPLIFT_CONSTEXPR __decltype(looplift_some<const Smart>().operator->())
looplift_target(const Smart &pointer, long) {
  return pointer.operator->();
}
inline const char *looplift_target(looplift_anything, ...) { return 0; }

/* Another instantiation may give a function, or an object of no known size. */
template <class Object>
LOOPLIFT_QUICK void looplift_guard_object(const char *cause, int window, looplift_mode mode,
                                          Object *object, char (*)[sizeof(Object)]) {
  looplift_guard_cell(cause, window, object, sizeof(Object), mode);
}
inline void looplift_guard_object(const char *, int, looplift_mode, ...) {}

template <class Object>
LOOPLIFT_QUICK LOOPLIFT_CONSTEXPR Object LOOPLIFT_ANY looplift_object(const char *cause, int window,
                                                                      looplift_mode mode,
                                                                      Object LOOPLIFT_ANY object) {
  return LOOPLIFT_RUNNING
             ? looplift_guard_object(cause, window, mode, __builtin_addressof(object), 0)
             : void(),
         static_cast<Object LOOPLIFT_ANY>(object);
}

template <class Pointer>
LOOPLIFT_QUICK LOOPLIFT_CONSTEXPR Pointer LOOPLIFT_ANY
looplift_pointee(const char *cause, int window, looplift_mode mode, Pointer LOOPLIFT_ANY pointer) {
  return LOOPLIFT_RUNNING && looplift_resident
             ? looplift_guard_cell(cause, window, looplift_target(pointer, 0),
                                   sizeof *looplift_target(pointer, 0), mode)
             : void(),
         static_cast<Pointer LOOPLIFT_ANY>(pointer);
}

template <class Object>
Object LOOPLIFT_ANY looplift_held(const char *cause, looplift_mode mode, Object LOOPLIFT_ANY object,
                                  LOOPLIFT_NEW_HOLD) {
  const looplift_cursor place = looplift_cursor_of(__builtin_addressof(object), 0);
  looplift_link(&held.hold, cause, 0, 1, looplift_role_from, mode, place.address, place.bytes);
  return static_cast<Object LOOPLIFT_ANY>(object);
}

template <class Pointer>
Pointer LOOPLIFT_ANY looplift_held_at(const char *cause, looplift_mode mode,
                                      Pointer LOOPLIFT_ANY pointer, LOOPLIFT_NEW_HOLD) {
  looplift_link(&held.hold, cause, 0, 1, looplift_role_from, mode,
                (looplift_size)looplift_target(pointer, 0), sizeof *looplift_target(pointer, 0));
  return static_cast<Pointer LOOPLIFT_ANY>(pointer);
}

/* Guards the elements of vectors, strings, views of them and valarrays, nested ones too. */
struct looplift_elements {
  template <class Object>
  static void guard(const char *cause, const volatile void *object, looplift_mode mode) {
    if (looplift_resident && object)
      of(cause, *(const Object *)object, mode, 0);
  }

private:
  /* A vector may build new elements in its spare capacity. */
  template <class Vector>
  static void of(const char *cause, const Vector &vector, looplift_mode mode,
                 looplift_valid<sizeof(looplift_some<const Vector>().get_allocator()) +
                                sizeof(*looplift_some<const Vector>().data())> *) {
    each(cause, vector.data(), vector.size(),
         mode == looplift_mode_READ ? vector.size() : vector.capacity(), mode);
  }

  template <class View>
  static void of(const char *cause, const View &view, looplift_mode mode,
                 looplift_valid<sizeof(looplift_some<View>().remove_prefix(0), 0)> *) {
    each(cause, view.data(), view.size(), view.size(), mode);
  }

  template <class Valarray>
  static void of(const char *cause, const Valarray &array, looplift_mode mode,
                 looplift_valid<sizeof(looplift_some<const Valarray>().cshift(0))> *) {
    if (array.size() > 0)
      each(cause, __builtin_addressof(array[0]), array.size(), array.size(), mode);
  }

  template <class Other> static void of(const char *, const Other &, looplift_mode, ...) {}

  template <class Element>
  static void each(const char *cause, const Element *first, looplift_size count, looplift_size room,
                   looplift_mode mode) {
    looplift_guard(cause, first, room * sizeof(Element), mode);
    if (!__has_trivial_destructor(Element))
      for (looplift_size index = 0; index < count; ++index)
        of(cause, first[index], mode, 0);
  }
};

template <class Object>
void looplift_hold_contents(looplift_hold *hold, const char *cause, looplift_mode mode,
                            const Object *object) {
  hold->guard = &looplift_elements::guard<Object>;
  looplift_link(hold, cause, 0, 1, looplift_role_contents, mode, (looplift_size)object, 0);
}
inline void looplift_hold_contents(looplift_hold *, const char *, looplift_mode, ...) {}

template <class Object>
Object LOOPLIFT_ANY looplift_contents(const char *cause, looplift_mode mode,
                                      Object LOOPLIFT_ANY object, LOOPLIFT_NEW_HOLD) {
  looplift_hold_contents(&held.hold, cause, mode, __builtin_addressof(object));
  return static_cast<Object LOOPLIFT_ANY>(object);
}

template <class Pointer>
Pointer LOOPLIFT_ANY looplift_contents_at(const char *cause, looplift_mode mode,
                                          Pointer LOOPLIFT_ANY pointer, LOOPLIFT_NEW_HOLD) {
  looplift_hold_contents(&held.hold, cause, mode, looplift_target(pointer, 0));
  return static_cast<Pointer LOOPLIFT_ANY>(pointer);
}

inline void looplift_read_text(const char *cause, const volatile char *text) {
  looplift_read_string(cause, text);
}
inline void looplift_read_text(const char *cause, const volatile signed char *text) {
  looplift_read_string(cause, (const volatile char *)text);
}
inline void looplift_read_text(const char *cause, const volatile unsigned char *text) {
  looplift_read_string(cause, (const volatile char *)text);
}
inline void looplift_read_text(const char *, ...) {}

template <class Character> Character *looplift_string(const char *cause, Character *text) {
  looplift_read_text(cause, text);
  return text;
}
template <class Other>
LOOPLIFT_PASSED(Other)
looplift_string(const char *, LOOPLIFT_PASSED(Other) other) {
  return static_cast<LOOPLIFT_PASSED(Other)>(other);
}

#if __cplusplus < 201103L
/* `T &` takes no temporary. */
template <class Object>
const Object &looplift_object(const char *cause, int window, looplift_mode mode,
                              const Object &object) {
  looplift_guard_object(cause, window, mode, __builtin_addressof(object), 0);
  return object;
}
template <class Pointer>
const Pointer &looplift_pointee(const char *cause, int window, looplift_mode mode,
                                const Pointer &pointer) {
  if (looplift_resident)
    looplift_guard_cell(cause, window, looplift_target(pointer, 0),
                        sizeof *looplift_target(pointer, 0), mode);
  return pointer;
}
template <class Object>
const Object &looplift_held(const char *cause, looplift_mode mode, const Object &object,
                            LOOPLIFT_NEW_HOLD) {
  looplift_held(cause, mode, const_cast<Object &>(object), held);
  return object;
}
template <class Pointer>
const Pointer &looplift_held_at(const char *cause, looplift_mode mode, const Pointer &pointer,
                                LOOPLIFT_NEW_HOLD) {
  looplift_held_at(cause, mode, const_cast<Pointer &>(pointer), held);
  return pointer;
}
template <class Object>
const Object &looplift_contents(const char *cause, looplift_mode mode, const Object &object,
                                LOOPLIFT_NEW_HOLD) {
  looplift_contents(cause, mode, const_cast<Object &>(object), held);
  return object;
}
template <class Pointer>
const Pointer &looplift_contents_at(const char *cause, looplift_mode mode, const Pointer &pointer,
                                    LOOPLIFT_NEW_HOLD) {
  looplift_contents_at(cause, mode, const_cast<Pointer &>(pointer), held);
  return pointer;
}
#endif

/* Lasts to the end of the full-expression, which takes in a constructor's run. The expression's
 * other holds stay in the list, since they end in any order. */
struct looplift_unseen_call {
  int token;
  explicit looplift_unseen_call(const char *cause) : token(looplift_begin_unseen(cause)) {}
  ~looplift_unseen_call() { looplift_end_unseen(token); }
};

template <class Number>
LOOPLIFT_QUICK Number looplift_reported(int test, int tests, looplift_side side, Number value) {
  looplift_report(test, tests, side, value);
  return value;
}

#define LOOPLIFT_REPORTED ::looplift_reported
#define LOOPLIFT_OBJECT(cause, mode, ...)                                                          \
  ::looplift_object(cause, LOOPLIFT_WINDOW, mode, (__VA_ARGS__))
#define LOOPLIFT_POINTEE(cause, mode, ...)                                                         \
  ::looplift_pointee(cause, LOOPLIFT_WINDOW, mode, (__VA_ARGS__))
#define LOOPLIFT_HELD(mode, ...)                                                                   \
  ::looplift_held(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_##mode, (__VA_ARGS__))
#define LOOPLIFT_HELD_AT(mode, ...)                                                                \
  ::looplift_held_at(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_##mode, (__VA_ARGS__))
#define LOOPLIFT_CONTENTS(mode, ...)                                                               \
  ::looplift_contents(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_##mode, (__VA_ARGS__))
#define LOOPLIFT_CONTENTS_AT(mode, ...)                                                            \
  ::looplift_contents_at(LOOPLIFT_CAUSE(#__VA_ARGS__), looplift_mode_##mode, (__VA_ARGS__))
#define LOOPLIFT_STRING(...) ::looplift_string(LOOPLIFT_CAUSE(#__VA_ARGS__), (__VA_ARGS__))
#define LOOPLIFT_UNSEEN(cause, ...) (static_cast<void>(::looplift_unseen_call(cause)), __VA_ARGS__)

#endif
