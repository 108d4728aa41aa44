// The AVX-512 kernel's own source, built for AVX2 over an emulation of the four intrinsics that
// lacks. Each follows the operation that Intel's manual gives for it. Linked into a test, it stands
// in for the library's build of that kernel.
#include <immintrin.h>
#include <stdint.h>

typedef uint8_t Bytes __attribute__((vector_size(32)));
typedef uint16_t Words __attribute__((vector_size(32)));
typedef uint32_t Doubles __attribute__((vector_size(64)));

// Each result bit is the bit of `table` that a, b and c number, with a as the highest.
__attribute__((noinline)) static __m256i ternary_logic(__m256i a, __m256i b, __m256i c, int table) {
    __m256i result = {0};
    for (int row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

// The 16 bits of high:low from bit `first` up, in each lane.
__attribute__((noinline)) static __m256i cut_pairs(__m256i high, __m256i low, int first) {
    Doubles pairs = __builtin_convertvector((Words)high, Doubles) << 16 |
                    __builtin_convertvector((Words)low, Doubles);
    return (__m256i) __builtin_convertvector(pairs >> first, Words);
}

__attribute__((noinline)) static __m256i permute_bytes(__m256i a, __m256i indices, __m256i b) {
    Bytes result = {0};
    for (int i = 0; i < 32; i++) {
        int index = ((Bytes)indices)[i];
        result[i] = ((Bytes)(index & 32 ? b : a))[index & 31];
    }
    return (__m256i)result;
}

#undef _mm256_ternarylogic_epi32
#undef _mm256_shrdi_epi16
#undef _mm256_shldi_epi16
#define _mm256_ternarylogic_epi32 ternary_logic
#define _mm256_shrdi_epi16(a, b, bits) cut_pairs(b, a, bits)
#define _mm256_shldi_epi16(a, b, bits) cut_pairs(a, b, 16 - (bits))
#define _mm256_permutex2var_epi8 permute_bytes

#include "life/kernel/kernel_avx512.c" // NOLINT(bugprone-suspicious-include)
