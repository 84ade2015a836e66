#include "guards/Effects.h"

namespace looplift::guards {

constexpr std::string_view table = R"effects(
# Allocation. The runtime hears of each call that frees or moves a block.
malloc calloc realloc free aligned_alloc memalign valloc alloca munmap malloc_usable_size
    operator-new* operator-delete* __builtin_operator_new __builtin_operator_delete = none
posix_memalign = writes($1)
mmap mmap64 shmat = outlives-main
mremap mprotect madvise shmdt = none
msync = reads($1, $2)

# Bytes and strings
memcpy mempcpy memmove __builtin___memcpy_chk __builtin___memmove_chk =  reads($2, $3) writes($1, $3)
memset __builtin___memset_chk = overwrites($1, $3)
bzero explicit_bzero = overwrites($1, $2)
bcopy = reads($1, $3) writes($2, $3)
memcmp bcmp = reads($1, $3) reads($2, $3)
memchr = reads($1, $3)
strlen strchr strrchr strdup atoi atol atoll atof getenv puts fputs perror remove unlink mkdir rmdir
    chdir access open open64 creat opendir unsetenv = reads($1, string)
strcmp strcasecmp strstr strspn strcspn strpbrk fopen fopen64 freopen rename setenv
    = reads($1, string) reads($2, string)
strncmp strncasecmp = reads($1, $3) reads($2, $3)
strnlen strndup = reads($1, $2)
strcpy stpcpy = overwrites($1, string) reads($2, string)
strcat = reads($1, string) overwrites($1, string) reads($2, string)
strncpy = writes($1, $3) reads($2, $3)
strncat = reads($1, string) overwrites($1, string) reads($2, $3)
strtok = writes($1, string) reads($2, string)
strtol strtoul strtoll strtoull strtod strtof strtold = reads($1, string) writes($2)
qsort = writes($1, $2 * $3) calls-back
bsearch = reads($1, ?) reads($2, $3 * $4) calls-back
strerror strsignal toupper tolower isalpha isdigit isalnum isspace isupper islower ispunct isprint isxdigit
    __ctype_b_loc __ctype_toupper_loc __ctype_tolower_loc __errno_location = none

# Input and output
printf = prints($1)
fprintf dprintf = prints($2)
sprintf = overwrites($1, string) prints($2)
snprintf = writes($1, $2) prints($3)
scanf = scans($1)
fscanf = scans($2)
sscanf = reads($1, string) scans($2)
vprintf vfprintf = prints($9)
vsprintf = overwrites($1, string) prints($9)
vsnprintf = writes($1, $2) prints($9)
fwrite fwrite_unlocked = reads($1, $2 * $3)
fread fread_unlocked = writes($1, $2 * $3)
fgets = writes($1, $2)
# The other end of a descriptor may be a thread.
write send = reads($2, $3) synchronises
read recv = writes($2, $3) synchronises
poll = writes($1, $2 * element) synchronises
select = writes($2) writes($3) writes($4) writes($5) synchronises
pwrite pwrite64 = reads($2, $3)
pread pread64 = writes($2, $3)
stat lstat = reads($1, string) writes($2)
fstat = writes($2)
getline getdelim getopt getopt_long getopt_long_only strtok_r strsep asprintf fgetpos fsetpos
    realpath basename dirname mkstemp uname getrlimit pipe = infer
fclose fflush fputc putc putchar fgetc getc getchar ungetc fseek fseeko ftell ftello rewind feof
    ferror clearerr fileno tmpfile close lseek lseek64 fsync ftruncate isatty
    dup dup2 closedir readdir = none
fdopen = reads($2, string) opens-pipe
mkfifo = reads($1, string) opens-pipe

# Streams whose buffer is the program's memory
fmemopen = shares($1, $2) reads($3, string)
setvbuf = shares($2, $4)
setbuffer = shares($2, $3)
setbuf = shares($2, 8192)
std::basic_streambuf::setg = shares($1..$3) shallow($2)
std::basic_streambuf::setp = shares($1..$2)
std::basic_streambuf::pubsetbuf = shares($1, $2 * element)
open_memstream open_wmemstream std::strstreambuf::* std::istrstream::* std::ostrstream::*
    std::strstream::* std::basic_spanbuf::* std::basic_spanstream::* std::basic_ispanstream::*
    std::basic_ospanstream::* std::basic_stringbuf::view std::basic_stringstream::view
    std::basic_istringstream::view std::basic_ostringstream::view = shares-all
fopencookie = shares-all

# Numbers
rand srand random srandom drand48 srand48 lrand48 mrand48 abs labs llabs div ldiv
    j0 j1 jn y0 y1 yn j0f j1f jnf y0f y1f ynf exp10 exp10f lgamma lgammaf gamma finite nan nanf
    CMPLX CMPLXF isnan isinf fesetround fegetround feclearexcept fetestexcept feenableexcept fedisableexcept = none
rand_r = writes($1)
frexp frexpf frexpl modf modff modfl = writes($2)
sincos sincosf sincosl = writes($2) writes($3)
erand48 nrand48 jrand48 = writes($1, 6)

# Time
clock omp_get_wtime MPI_Wtime std::chrono::steady_clock::now std::chrono::system_clock::now
    __rdtsc __builtin_ia32_rdtsc __builtin_readcyclecounter = reads-clock
time gettimeofday times ftime timespec_get = reads-clock writes($1)
clock_gettime getrusage = reads-clock writes($2)
localtime gmtime ctime asctime nanosleep = reads($1)
localtime_r gmtime_r = reads($1) writes($2)
mktime = writes($1)
strftime = writes($1, $2) reads($3, string) reads($4)
difftime sleep usleep sched_yield getpid sysconf getpagesize = none
gethostname getcwd = writes($1, $2)

# Leaving
exit quick_exit = exits
abort _exit _Exit __assert_fail std::terminate std::__throw_* std::__glibcxx_assert_fail
    __builtin_trap __builtin_unreachable setjmp _setjmp sigsetjmp __sigsetjmp = none
longjmp _longjmp siglongjmp pthread_exit thrd_exit = jumps
atexit at_quick_exit on_exit std::set_terminate = outlives-main
fork vfork daemon exec* swapcontext setcontext = unseen
makecontext = shares-all
system popen = reads($1, string)
pclose = none

# Signals. Handlers.h says what a handler costs.
signal sigset __sysv_signal raise kill alarm ualarm pause = none
sigaction sigprocmask pthread_sigmask setitimer = reads($2) writes($3)
sigemptyset sigfillset sigaddset sigdelset = writes($1)
sigaltstack = reads($1) writes($2)
backtrace = writes($1, $2 * element)
backtrace_symbols backtrace_symbols_fd = reads($1, $2 * element)

# The compiler's own
__builtin_va_* __builtin_c23_va_start __builtin_prefetch __builtin_assume* __builtin_expect* = none
__sync_* __atomic_* __c11_atomic_* = writes($1) synchronises

# Threads
pthread_create thrd_create std::thread::_M_start_thread = starts-thread
pthread_self pthread_equal pthread_attr_* pthread_mutexattr_* pthread_mutex_init pthread_mutex_destroy
    pthread_cond_init pthread_cond_destroy pthread_barrier_init pthread_barrier_destroy
    pthread_detach = none
pthread_once call_once = synchronises calls-back
pthread_* sem_* mtx_* cnd_* thrd_* std::thread::join std::condition_variable::*
    std::__atomic_futex_unsigned_base::* = synchronises
omp_set_lock omp_unset_lock omp_test_lock omp_set_nest_lock omp_unset_nest_lock omp_test_nest_lock
    = synchronises
omp_get_* omp_set_* omp_in_* omp_init_* omp_destroy_* = none

# C++. Functions without an entry are judged by their bodies and by the types of their arguments.
std::copy std::move = reads($1..$2) writes($3, $1..$2 * element)
std::copy_n = reads($1, $2 * element) writes($3, $2 * element)
std::fill_n std::generate_n std::for_each_n = writes($1, $2 * element) infer
std::transform = reads($1..$2) writes($3, $1..$2 * element) writes($4, $1..$2 * element) infer
std::partial_sum std::adjacent_difference std::inclusive_scan std::exclusive_scan std::reverse_copy
    std::transform_inclusive_scan std::transform_exclusive_scan std::replace_copy std::replace_copy_if
    std::remove_copy std::remove_copy_if std::unique_copy std::copy_if = reads($1..$2) writes($3, $1..$2 * element) infer
std::swap_ranges = writes($1..$2) writes($3, $1..$2 * element)
std::equal std::mismatch = reads($1..$2) reads($3, $1..$2 * element) infer
std::inner_product std::transform_reduce = reads($1..$2) reads($3, $1..$2 * element) infer
std::nth_element std::partial_sort std::rotate = writes($1..$3) shallow($2) infer
std::vector::push_back std::vector::emplace_back std::vector::assign std::vector::resize
    std::vector::operator= std::valarray::operator= std::deque::push_* std::deque::emplace_*
    std::queue::push std::make_shared std::make_unique = copies
std::vector::insert = shallow($1) reads($2..$3) copies
std::vector::emplace = shallow($1) copies
std::vector::erase = shallow($1) shallow($2) infer
std::shared_ptr::* std::__shared_ptr::* std::weak_ptr::* = shallow(this) shallow($1) infer
std::pmr::memory_resource::allocate = unseen
__gnu_cxx::__exchange_and_add_dispatch __gnu_cxx::__atomic_add_dispatch = none
std::_Sp_counted_base::* = shallow(this) infer
# These containers never move an element, and build new ones in new memory.
std::map::operator[] std::map::at std::map::find std::map::count std::map::insert std::map::emplace
    std::map::try_emplace std::map::erase std::map::clear
    std::unordered_map::operator[] std::unordered_map::at std::unordered_map::find
    std::unordered_map::count std::unordered_map::insert std::unordered_map::emplace
    std::unordered_map::try_emplace std::unordered_map::erase std::unordered_map::clear
    std::set::insert std::set::find std::set::count std::set::erase std::set::clear
    std::unordered_set::insert std::unordered_set::find std::unordered_set::count
    std::list::push_* std::list::pop_* std::list::emplace* std::list::erase std::list::clear
    = shallow(this) copies
std::basic_istream::seekg std::basic_ostream::seekp = none
std::_Rb_tree_increment std::_Rb_tree_decrement = none
)effects";

std::string_view libraryEffects() { return table; }

} // namespace looplift::guards
