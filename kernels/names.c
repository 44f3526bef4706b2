#include "names.h"

#include <stddef.h>

#define NAME(constant, name, title, bits) name,
#define TITLE(constant, name, title, bits) title,
#define BITS(constant, name, title, bits) bits,
const char *const isa_names[] = { ISA_TABLE(NAME) nullptr };
const char *const isa_titles[ISA_COUNT] = { ISA_TABLE(TITLE) };
const int isa_vector_bits[ISA_COUNT] = { ISA_TABLE(BITS) };

const char *const precision_names[] = { "fp64", "fp32", "fp16", "bf16", "int8", nullptr };
const int precision_bits[PRECISION_COUNT] = { 64, 32, 16, 16, 8 };

const char *const op_names[] = {
    "fma", "add", "mul", "mul_add", "fma_add", "dot", "matrix", nullptr
};
const char *const op_titles[OP_COUNT] = {
    "FMA", "add", "mul", "mul+add", "FMA+add", "dot", "matrix"
};
const enum op roof_ops[ROOF_OP_COUNT] = { OP_MATRIX, OP_FMA, OP_DOT, OP_MUL_ADD };

const char *const pattern_names[] = { "add",   "load",  "store",  "copy",
                                      "scale", "triad", "update", nullptr };
