/* How Python calls a compiled kernel. build.py appends the kernels' entries and the table of them.
 *
 * An entry takes its arguments as Numba flattens them: a number is one word, a tuple is its items,
 * and an array is two unused words, its size, item size, address, shape and strides.
 */
#define Py_LIMITED_API 0x030B0000
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <Python.h>
#include <numpy/arrayobject.h>
#include <numpy/arrayscalars.h>

typedef union { long l; double d; } Word;
typedef int (*Entry)(const Word *arguments, Word *result);
enum { MOST_WORDS = 512, MOST_RESULTS = 8 };

static int type_number(char letter) {
    switch (letter) {
    case '?': return NPY_BOOL;
    case 'B': return NPY_UINT8;
    case 'H': return NPY_UINT16;
    case 'I': return NPY_UINT32;
    case 'i': return NPY_INT32;
    case 'l': return NPY_INT64;
    case 'f': return NPY_FLOAT32;
    case 'd': return NPY_FLOAT64;
    }
    return NPY_NOTYPE;
}

static int unpack_array(PyObject *value, char letter, int dimensions, int read_only, Word **next) {
    PyArrayObject *array = (PyArrayObject *)value;
    if (!PyArray_Check(value) || PyArray_NDIM(array) != dimensions) return 0;
    int type = PyArray_TYPE(array) == NPY_LONGLONG ? NPY_INT64 : PyArray_TYPE(array);
    if (type != type_number(letter) || !PyArray_ISCARRAY_RO(array)) return 0;
    if (!read_only && !PyArray_ISWRITEABLE(array)) return 0;
    Word *words = *next;
    words[0].l = words[1].l = 0;
    words[2].l = 1;
    words[3].l = PyArray_ITEMSIZE(array);
    words[4].l = (long)PyArray_DATA(array);
    for (int axis = 0; axis < dimensions; axis++) {
        words[2].l *= words[5 + axis].l = PyArray_DIM(array, axis);
        words[5 + dimensions + axis].l = PyArray_STRIDE(array, axis);
    }
    *next += 5 + 2 * dimensions;
    return 1;
}

static int unpack_number(PyObject *value, char letter, Word *word) {
    int overflow = 0;
    if (letter == 'd' && PyFloat_Check(value))
        word->d = PyFloat_AsDouble(value);
    else if (letter == 'l' && (PyLong_CheckExact(value) || PyArray_IsScalar(value, Long)))
        word->l = PyLong_AsLongAndOverflow(value, &overflow);
    else if (letter == '?' && (PyBool_Check(value) || PyArray_IsScalar(value, Bool)))
        word->l = PyObject_IsTrue(value);
    else
        return 0;
    return !overflow;
}

/* Read one type of a signature, and write the value's words. Returns whether it has that type. */
static int unpack(PyObject *value, const char **types, Word **next) {
    char letter = *(*types)++;
    if (letter == '(') {
        if (!PyTuple_Check(value)) return 0;
        for (Py_ssize_t n = 0, count = PyTuple_Size(value); n < count; n++)
            if (**types == ')' || !unpack(PyTuple_GetItem(value, n), types, next)) return 0;
        return *(*types)++ == ')';
    }
    if (**types < '1' || **types > '9') return unpack_number(value, letter, (*next)++);
    int dimensions = *(*types)++ - '0', read_only = **types == 'r';
    *types += read_only;
    return unpack_array(value, letter, dimensions, read_only, next);
}

static PyObject *pack(const char *type, const Word *words) {
    switch (*type) {
    case 0: Py_RETURN_NONE;
    case '?': return PyBool_FromLong(words->l & 0xFF);
    case 'l': return PyLong_FromLong(words->l);
    case 'd': return PyFloat_FromDouble(words->d);
    }
    return Py_BuildValue("(ll)", words[0].l, words[1].l);
}

typedef struct { const char *arguments, *result; Entry entry; } Signature;

/* Run the first signature that the values have. The list ends with an empty one. */
static PyObject *call(const Signature *signature, PyObject *const *values, Py_ssize_t count) {
    for (; signature->entry; signature++) {
        Word words[MOST_WORDS], *next = words, result[MOST_RESULTS] = {0};
        const char *types = signature->arguments;
        Py_ssize_t n = 0;
        while (n < count && *types && unpack(values[n], &types, &next)) n++;
        if (n < count || *types) continue;
        int status;
        Py_BEGIN_ALLOW_THREADS
        status = signature->entry(words, result);
        Py_END_ALLOW_THREADS
        /* Numba's code for a value is 0, and for None it is -2. */
        if (status && status != -2) return PyErr_Format(PyExc_RuntimeError, "a kernel failed");
        return pack(signature->result, result);
    }
    Py_RETURN_NOTIMPLEMENTED;
}

extern PyMethodDef kernels[];

PyMODINIT_FUNC PyInit_linux_x86_64(void) {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, "linux_x86_64", TOOLS, -1, kernels};
    if (!__builtin_cpu_supports("x86-64-v3"))
        return PyErr_Format(PyExc_ImportError, "these kernels need a processor with AVX2");
    if (PyArray_ImportNumPyAPI() < 0) return NULL;
    return PyModule_Create(&module);
}
