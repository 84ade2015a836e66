// Models of the standard library's algorithms, which frontend/lower/Models.cpp inlines in their
// place. Only the translator reads them. Each gives the library's result by one counted loop.
//   std::NAME(arguments...)     __looplift::GROUP::__NAME((Result *)0, arguments...)
// A model takes its arguments as the algorithm does. All names are reserved, as any other may be a
// macro.
#pragma GCC system_header

namespace __looplift {

/// Exists for iterators with random access.
template <class _It> using __distance = decltype(*(_It *)0 - *(_It *)0);

template <class _It> using __element = __remove_reference_t(decltype(**(_It *)0));

/// Exists for iterators over elements whose copies cannot be observed. A proxy has no address.
template <class _It>
using __plain =
    decltype(&**(_It *)0, (char (*)[__is_trivially_copyable(__element<_It>) ? 1 : -1])0);

/// Exists for iterators over elements for which the program has no `swap` of its own.
template <class _It> using __numbers = char (*)[__is_arithmetic(__element<_It>) ? 1 : -1];

struct __less {
  template <class _A, class _B> bool operator()(_A &&__a, _B &&__b) const {
    return bool(__a < __b);
  }
};

struct __plus {
  template <class _A, class _B> auto operator()(_A &&__a, _B &&__b) const -> decltype(__a + __b) {
    return __a + __b;
  }
};

struct __times {
  template <class _A, class _B> auto operator()(_A &&__a, _B &&__b) const -> decltype(__a * __b) {
    return __a * __b;
  }
};

template <class _Value> struct __equals {
  const _Value &__value;
  template <class _Element> bool operator()(_Element &&__element) const {
    return bool(__element == __value);
  }
};

// The terms of a reduction, by their index.

template <class _It> struct __elements {
  _It __first;
  auto operator()(long __k) -> decltype(*__first) { return *(__first + __k); }
};

template <class _It, class _Map> struct __mapped {
  _It __first;
  _Map &__map;
  auto operator()(long __k) -> decltype(__map(*__first)) { return __map(*(__first + __k)); }
};

template <class _It, class _Other, class _Map> struct __paired {
  _It __first;
  _Other __other;
  _Map &__map;
  auto operator()(long __k) -> decltype(__map(*__first, *__other)) {
    return __map(*(__first + __k), *(__other + __k));
  }
};

/// The call of a std::function's target.
template <class _R, class _Callable, class... _Arguments>
_R __call(_R *, _Callable &__callable, _Arguments &&...__arguments) {
  return static_cast<_R>(__callable(static_cast<_Arguments &&>(__arguments)...));
}

template <class _It, class _Test>
_It __first_with(bool __answer, _It __first, long __n, _Test &__test) {
  long __k = 0;
  for (; __k < __n; ++__k)
    if (__answer ? bool(__test(*(__first + __k))) : !__test(*(__first + __k)))
      break;
  return __first + __k;
}

template <class _It, class _Test> _It __without(_It __first, long __n, _Test &__test) {
  long __kept = 0;
  for (long __k = 0; __k < __n; ++__k)
    if (!__test(*(__first + __k)))
      *(__first + __kept++) = *(__first + __k);
  return __first + __kept;
}

/// Both libraries take two elements at a time, which shows if one is a NaN.
template <class _R, class _It, class _Less> _R __by_pairs(_It __first, long __n, _Less &__is_less) {
  const auto __before = [&](long __a, long __b) {
    return bool(__is_less(*(__first + __a), *(__first + __b)));
  };
  long __least = 0, __most = 0;
  if (__n >= 2) {
    __least = __before(1, 0) ? 1 : 0;
    __most = 1 - __least;
  }
  for (long __k = 2; __k < __n - 1; __k += 2) {
    const long __falls = __before(__k + 1, __k) ? 1 : 0;
    if (__before(__k + __falls, __least))
      __least = __k + __falls;
    if (!__before(__k + 1 - __falls, __most))
      __most = __k + 1 - __falls;
  }
  if (__n > 2 && __n % 2 != 0) {
    if (__before(__n - 1, __least))
      __least = __n - 1;
    else if (!__before(__n - 1, __most))
      __most = __n - 1;
  }
  return _R{__first + __least, __first + __most};
}

template <class _It> struct __both {
  _It __least;
  _It __most;
};

namespace __anywhere {

template <class _It, class _Test, class = __distance<_It>>
_It __find_if(_It *, _It __first, _It __last, _Test __test) {
  return __looplift::__first_with(true, __first, __last - __first, __test);
}

template <class _It, class _Test, class = __distance<_It>>
_It __find_if_not(_It *, _It __first, _It __last, _Test __test) {
  return __looplift::__first_with(false, __first, __last - __first, __test);
}

template <class _It, class _Value, class = __distance<_It>>
_It __find(_It *, _It __first, _It __last, const _Value &__value) {
  __equals<_Value> __test{__value};
  return __looplift::__first_with(true, __first, __last - __first, __test);
}

template <class _It, class _Other, class = __distance<_It>, class = __distance<_Other>>
bool __equal(bool *, _It __first, _It __last, _Other __other) {
  const long __n = __last - __first;
  for (long __k = 0; __k < __n; ++__k)
    if (!(*(__first + __k) == *(__other + __k)))
      return false;
  return true;
}

template <class _R, class _It, class _Other, class = __distance<_It>, class = __distance<_Other>>
_R __mismatch(_R *, _It __first, _It __last, _Other __other) {
  const long __n = __last - __first;
  long __k = 0;
  for (; __k < __n; ++__k)
    if (!(*(__first + __k) == *(__other + __k)))
      break;
  return _R(__first + __k, __other + __k);
}

template <class _It, class = __distance<_It>> bool __is_sorted(bool *, _It __first, _It __last) {
  const long __n = __last - __first;
  for (long __k = 1; __k < __n; ++__k)
    if (*(__first + __k) < *(__first + (__k - 1)))
      return false;
  return true;
}

template <class _It, class = __distance<_It>> _It __adjacent_find(_It *, _It __first, _It __last) {
  const long __n = __last - __first;
  for (long __k = 1; __k < __n; ++__k)
    if (*(__first + (__k - 1)) == *(__first + __k))
      return __first + (__k - 1);
  return __last;
}

template <class _It, class = __distance<_It>, class = __numbers<_It>>
void __reverse(void *, _It __first, _It __last) {
  const long __n = __last - __first;
  for (long __k = 0; __k < __n / 2; ++__k) {
    const auto __kept = *(__first + __k);
    *(__first + __k) = *(__first + (__n - 1 - __k));
    *(__first + (__n - 1 - __k)) = __kept;
  }
}

template <class _It, class _Value, class = __distance<_It>, class = __plain<_It>>
_It __remove(_It *, _It __first, _It __last, const _Value &__value) {
  __equals<_Value> __test{__value};
  return __looplift::__without(__first, __last - __first, __test);
}

template <class _It, class _Test, class = __distance<_It>, class = __plain<_It>>
_It __remove_if(_It *, _It __first, _It __last, _Test __test) {
  return __looplift::__without(__first, __last - __first, __test);
}

template <class _It, class _Less, class = __distance<_It>>
_It __min_element(_It *, _It __first, _It __last, _Less __is_less) {
  const long __n = __last - __first;
  long __best = 0;
  for (long __k = 1; __k < __n; ++__k)
    if (__is_less(*(__first + __k), *(__first + __best)))
      __best = __k;
  return __first + __best;
}

template <class _It, class _Less, class = __distance<_It>>
_It __max_element(_It *, _It __first, _It __last, _Less __is_less) {
  const long __n = __last - __first;
  long __best = 0;
  for (long __k = 1; __k < __n; ++__k)
    if (__is_less(*(__first + __best), *(__first + __k)))
      __best = __k;
  return __first + __best;
}

template <class _It, class = __distance<_It>>
_It __min_element(_It *__tag, _It __first, _It __last) {
  return __anywhere::__min_element(__tag, __first, __last, __less());
}

template <class _It, class = __distance<_It>>
_It __max_element(_It *__tag, _It __first, _It __last) {
  return __anywhere::__max_element(__tag, __first, __last, __less());
}

template <class _R, class _It, class _Less, class = __distance<_It>>
_R __minmax_element(_R *, _It __first, _It __last, _Less __is_less) {
  return __looplift::__by_pairs<_R>(__first, __last - __first, __is_less);
}

template <class _R, class _It, class = __distance<_It>>
_R __minmax_element(_R *__tag, _It __first, _It __last) {
  return __anywhere::__minmax_element(__tag, __first, __last, __less());
}

template <class _R, template <class> class _List, class _Value, class _Less>
_R __minmax(_R *, _List<_Value> __list, _Less __is_less) {
  const __both<const _Value *> __found =
      __looplift::__by_pairs<__both<const _Value *>>(__list.begin(), __list.size(), __is_less);
  return _R(*__found.__least, *__found.__most);
}

template <class _R, class _List> _R __minmax(_R *__tag, _List __list) {
  return __anywhere::__minmax(__tag, __list, __less());
}

} // namespace __anywhere

/// For a call whose loop gets threads, or else stays on the host.
namespace __outermost {

/// The pass `extrema` makes the threads check that they meet no NaN.
template <class _R, class _It, class _Less, class = __distance<_It>>
_R __minmax_element(_R *, _It __first, _It __last, _Less __is_less) {
  const long __n = __last - __first;
  long __least = 0, __most = 0;
  for (long __k = 1; __k < __n; ++__k) {
    if (__is_less(*(__first + __k), *(__first + __least)))
      __least = __k;
    if (!__is_less(*(__first + __k), *(__first + __most)))
      __most = __k;
  }
  return _R(__first + __least, __first + __most);
}

template <class _R, class _It, class = __distance<_It>>
_R __minmax_element(_R *__tag, _It __first, _It __last) {
  return __outermost::__minmax_element(__tag, __first, __last, __less());
}

} // namespace __outermost

/// libstdc++ combines four terms with each other before it takes them in.
namespace __in_fours {

template <class _T, class _Fold, class _Terms>
_T __fold(_T &__init, _Fold &__op, long __n, _Terms __term) {
  const long __groups = __n / 4;
  for (long __k = 0; __k < __n - 3 * __groups; ++__k) {
    if (__k < __groups) {
      _T __left = __op(__term(4 * __k), __term(4 * __k + 1));
      _T __right = __op(__term(4 * __k + 2), __term(4 * __k + 3));
      _T __group = __op(__left, __right);
      __init = __op(__init, __group);
    }
    if (__k >= __groups)
      __init = __op(__init, __term(__k + 3 * __groups));
  }
  return __init;
}

template <class _It, class _T, class _Fold>
_T __reduce(_T *, _It __first, _It __last, _T __init, _Fold __op) {
  return __in_fours::__fold(__init, __op, __last - __first, __elements<_It>{__first});
}

template <class _It, class _T, class _Fold, class _Map>
_T __transform_reduce(_T *, _It __first, _It __last, _T __init, _Fold __op, _Map __map) {
  return __in_fours::__fold(__init, __op, __last - __first, __mapped<_It, _Map>{__first, __map});
}

template <class _It, class _Other, class _T, class _Fold, class _Map>
_T __transform_reduce(_T *, _It __first, _It __last, _Other __other, _T __init, _Fold __op,
                      _Map __map) {
  return __in_fours::__fold(__init, __op, __last - __first,
                            __paired<_It, _Other, _Map>{__first, __other, __map});
}

} // namespace __in_fours

/// For a call with an execution policy, which leaves the order open. The policy is not passed on.
namespace __unordered {

template <class _T, class _Fold, class _Terms>
_T __fold(_T __init, _Fold &&__op, long __n, _Terms __term) {
  for (long __k = 0; __k < __n; ++__k)
    __init = __op(__init, __term(__k));
  return __init;
}

template <class _It, class _T, class _Fold, class = __distance<_It>>
_T __reduce(_T *, _It __first, _It __last, _T __init, _Fold __op) {
  return __unordered::__fold(__init, __op, __last - __first, __elements<_It>{__first});
}

template <class _It, class _T, class = __distance<_It>>
_T __reduce(_T *__tag, _It __first, _It __last, _T __init) {
  return __unordered::__reduce(__tag, __first, __last, __init, __plus());
}

template <class _It, class _T, class = __distance<_It>>
_T __reduce(_T *__tag, _It __first, _It __last) {
  return __unordered::__reduce(__tag, __first, __last, _T{}, __plus());
}

template <class _It, class _T, class _Fold, class _Map, class = __distance<_It>>
_T __transform_reduce(_T *, _It __first, _It __last, _T __init, _Fold __op, _Map __map) {
  return __unordered::__fold(__init, __op, __last - __first, __mapped<_It, _Map>{__first, __map});
}

template <class _It, class _Other, class _T, class _Fold, class _Map, class = __distance<_It>>
_T __transform_reduce(_T *, _It __first, _It __last, _Other __other, _T __init, _Fold __op,
                      _Map __map) {
  return __unordered::__fold(__init, __op, __last - __first,
                             __paired<_It, _Other, _Map>{__first, __other, __map});
}

template <class _It, class _Other, class _T, class = __distance<_It>>
_T __transform_reduce(_T *__tag, _It __first, _It __last, _Other __other, _T __init) {
  return __unordered::__transform_reduce(__tag, __first, __last, __other, __init, __plus(),
                                         __times());
}

} // namespace __unordered
} // namespace __looplift
