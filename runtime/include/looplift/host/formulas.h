/* Guards for a call whose description has formulas. Part of guards.h.
 *   LOOPLIFT_DESCRIBE(cblas_dscal) { looplift_shape_rows(cause, 1, value[3], 8L, value[1], ...); }
 * Each argument that they use links a hold. Once all are there, that function guards the ranges. */
#ifndef LOOPLIFT_FORMULAS_H
#define LOOPLIFT_FORMULAS_H

#pragma GCC system_header

#include "holds.h"
#include "shapes.h"

enum { looplift_most_arguments = 32 };

typedef void looplift_description(const char *cause, const long *value, const long *element);

/* Both arrays go by the arguments' places. An argument with no hold is a null pointer. */
#define LOOPLIFT_DESCRIBE(name)                                                                    \
  __attribute__((__unused__)) static void looplift_describe_##name(                                \
      const char *cause, const long *value, __attribute__((__unused__)) const long *element)

LOOPLIFT_INLINE void looplift_run_formulas(const char *cause, const volatile void *own,
                                           enum looplift_mode mode) {
  const struct looplift_hold *const formulas = (const struct looplift_hold *)own;
  (void)mode;
  if (looplift_resident) {
    long value[looplift_most_arguments] = {0}, element[looplift_most_arguments] = {0};
    const struct looplift_hold *part = looplift_holds;
    int missing = formulas->parts - 1;
    for (; missing > 0; part = part->next)
      if (part->range == formulas->range && part->role == looplift_role_argument) {
        value[part->extra % looplift_most_arguments] = (long)part->value;
        element[part->extra % looplift_most_arguments] = part->extra / looplift_most_arguments;
        --missing;
      }
    ((looplift_description *)formulas->extra)(cause, value, element);
  }
}

LOOPLIFT_INLINE void looplift_link_formulas(struct looplift_hold *hold, const char *cause,
                                            int range, int parts, looplift_description *formulas) {
  hold->guard = looplift_run_formulas;
  looplift_link(hold, cause, range, parts, looplift_role_contents, looplift_mode_READ,
                (looplift_size)hold, (looplift_size)formulas);
}

#define LOOPLIFT_FORMULAS(range, parts, name, ...)                                                 \
  (looplift_link_formulas(LOOPLIFT_NEXT_HOLD, LOOPLIFT_CAUSE(#name), range, parts,                 \
                          looplift_describe_##name),                                               \
   __VA_ARGS__)

#ifdef __cplusplus

template <class Scalar>
long looplift_as_long(const Scalar &scalar,
                      looplift_valid<sizeof((long)looplift_some<Scalar>())> *) {
  return (long)scalar;
}
inline long looplift_as_long(looplift_anything, ...) { return 0; }

template <class Scalar>
Scalar looplift_argument(int range, int parts, int place, Scalar scalar, LOOPLIFT_NEW_HOLD) {
  looplift_link(&held.hold, 0, range, parts, looplift_role_argument, looplift_mode_READ,
                looplift_as_long(scalar, 0),
                place + looplift_most_arguments * looplift_cursor_of(scalar, 0).bytes);
  return scalar;
}

/* For a pointer to a variable-length array, which no template takes. */
inline void *looplift_argument(int range, int parts, int place, void *pointer, LOOPLIFT_NEW_HOLD) {
  return looplift_argument<void *>(range, parts, place, pointer, held);
}

#define LOOPLIFT_ARGUMENT(range, parts, place, kind, ...)                                          \
  ::looplift_argument(range, parts, place, (__VA_ARGS__))

#else

#define LOOPLIFT_ARGUMENT(range, parts, place, kind, ...)                                          \
  LOOPLIFT_PART(0, range, parts, looplift_role_argument, looplift_mode_READ, looplift_given,       \
                place + LOOPLIFT_SIZE_OF_##kind, LOOPLIFT_PROMOTE_##kind(__VA_ARGS__))
#define LOOPLIFT_SIZE_OF_NUMBER 0
#define LOOPLIFT_SIZE_OF_ADDRESS 0
#define LOOPLIFT_SIZE_OF_ELEMENTS (looplift_most_arguments * sizeof *looplift_given)
#define LOOPLIFT_PROMOTE_NUMBER +
#define LOOPLIFT_PROMOTE_ADDRESS
#define LOOPLIFT_PROMOTE_ELEMENTS

#endif

/* The functions of formulas. Those that load guard what they load, and give 0 for a null. */

LOOPLIFT_INLINE long looplift_abs(long number) { return number < 0 ? -number : number; }
LOOPLIFT_INLINE long looplift_min(long one, long other) { return one < other ? one : other; }
LOOPLIFT_INLINE long looplift_max(long one, long other) { return one < other ? other : one; }

LOOPLIFT_INLINE long looplift_integer(long address, long bytes) {
  const int spare = 8 * (sizeof(long) - bytes);
  unsigned long number = 0;
  if (!address || spare < 0)
    return 0;
  looplift_read_for(0, (const void *)address, bytes);
  __builtin_memcpy(&number, (const void *)address, bytes);
  return (long)(number << spare) >> spare;
}

LOOPLIFT_INLINE long looplift_word(long address, long index) {
  return address ? looplift_integer(address + index * sizeof(long), sizeof(long)) : 0;
}

LOOPLIFT_INLINE long looplift_letter(long address) {
  const long letter = looplift_integer(address, 1);
  return 'a' <= letter && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

LOOPLIFT_INLINE long looplift_product(long address, long words) {
  unsigned long product = 1;
  while (words-- > 0)
    product *= looplift_word(address, words);
  return product;
}

#endif
