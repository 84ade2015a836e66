/* The keys of callables.h. A translated source ends with it, where the standard library's names are
 * known. So are the user's macros, and every other name here is reserved. */
#ifndef LOOPLIFT_CALLABLE_KEYS_H
#define LOOPLIFT_CALLABLE_KEYS_H

#pragma GCC system_header

#if __cplusplus >= 201103L
template <class _Signature, class _Callable> void *looplift_key_of() {
#if defined _GLIBCXX_STD_FUNCTION_H
  return (void *)&::std::_Function_handler<_Signature, _Callable>::_M_invoke;
#elif defined _LIBCPP___FUNCTIONAL_FUNCTION_H && defined __cpp_rtti
  return (void *)&typeid(::std::__function::__func<_Callable, _Signature>);
#else
  return nullptr;
#endif
}
#endif

#endif
