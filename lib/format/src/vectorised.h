#pragma once

// GRASSBAKE_VECTORISED marks a function whose plain loops the compiler turns into vector code, once for each
// instruction set where the system's loader can choose among them.

#if defined(__SANITIZE_THREAD__)
#define GRASSBAKE_THREAD_SANITIZER
#elif defined(__clang__)
#if __has_feature(thread_sanitizer)
#define GRASSBAKE_THREAD_SANITIZER
#endif
#endif

// The loader chooses before ThreadSanitizer is ready, which then crashes.
#if defined(__GNUC__) && defined(__x86_64__) && defined(__GLIBC__) && !defined(GRASSBAKE_THREAD_SANITIZER)
#define GRASSBAKE_CLONED gnu::target_clones("default", "avx2", "avx512f")
#else
#define GRASSBAKE_CLONED
#endif
#if defined(__GNUC__) && !defined(__clang__)
#define GRASSBAKE_VECTORISED [[gnu::flatten, GRASSBAKE_CLONED]]
#else
#define GRASSBAKE_VECTORISED [[GRASSBAKE_CLONED]]
#endif
