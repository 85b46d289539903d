// BLAKE2b's mix, on a square of four lines. The including file sets LINE_WORDS: 4 where a work-item holds the
// whole square, or 1 where it holds one column.

#if LINE_WORDS == 4
typedef ulong4 Line;
#else
typedef ulong Line;
#endif

typedef struct {
  Line a, b, c, d;
} Square;

INLINE Line rotate_right(Line x, uint bits) {
  const uint left = 64 - bits;
#if LINE_WORDS == 1 && defined(MALI)
  if (bits == 16) return as_ulong(as_ushort4(x).s1230);
  if (bits == 24) return as_ulong(as_uchar8(x).s34567012);
#endif
#if LINE_WORDS == 1
  return rotate64(x, left);
#elif defined(NVIDIA_PTX) || defined(AMD_GCN)
  return (Line)(rotate64(x.s0, left), rotate64(x.s1, left), rotate64(x.s2, left), rotate64(x.s3, left));
#else
  return rotate(x, (Line)left);
#endif
}

// Each column takes in a word of `x` and a word of `y`.
INLINE void mix_lines(Square* s, Line x, Line y) {
  s->a += s->b + x;
  s->d = rotate_right(s->d ^ s->a, 32);
  s->c += s->d;
  s->b = rotate_right(s->b ^ s->c, 24);
  s->a += s->b + y;
  s->d = rotate_right(s->d ^ s->a, 16);
  s->c += s->d;
  s->b = rotate_right(s->b ^ s->c, 63);
}
