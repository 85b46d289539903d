// Memory of the type `Unit` that spans up to 16 buffers, since a device limits the size of one.

// clang-format off
#define BUFFER_PARAMETERS                                               \
  global Unit* b0, global Unit* b1, global Unit* b2, global Unit* b3,   \
  global Unit* b4, global Unit* b5, global Unit* b6, global Unit* b7,   \
  global Unit* b8, global Unit* b9, global Unit* b10, global Unit* b11, \
  global Unit* b12, global Unit* b13, global Unit* b14, global Unit* b15
#define BUFFER_ARGUMENTS b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15
// clang-format on

INLINE global Unit* one_of_four(uint index, global Unit* a, global Unit* b, global Unit* c, global Unit* d) {
  return index & 2 ? (index & 1 ? d : c) : (index & 1 ? b : a);
}

INLINE global Unit* buffer_at(uint index, BUFFER_PARAMETERS) {
  return one_of_four(index / 4, one_of_four(index, b0, b1, b2, b3), one_of_four(index, b4, b5, b6, b7),
                     one_of_four(index, b8, b9, b10, b11), one_of_four(index, b12, b13, b14, b15));
}
