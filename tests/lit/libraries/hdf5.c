// REQUIRES: hdf5
// RUN: %S/Inputs/check-table %t %root/tool/guards/effects/hdf5.effects H5 \
// RUN:   gcc %s -I/usr/include/hdf5/serial -lhdf5_serial_hl -lhdf5_serial
#include "stirred.h"
#include <hdf5.h>
#include <hdf5_hl.h>

#define CALL(...) STIRRED(printf("%d\n", (int)(__VA_ARGS__)))
#define CELLS ((void *)words)
#define INDEX(array) ((hsize_t *)array)

#define LITE(type)                                                                                 \
  CALL(H5LTmake_dataset_##type(file, #type, 2, INDEX(counts), CELLS));                             \
  CALL(H5LTread_dataset_##type(file, #type, (type *)words));                                       \
  CALL(H5LTset_attribute_##type(file, "/", #type, CELLS, 3));                                      \
  readAttribute(file, #type)

static void readAttribute(hid_t owner, const char *name) {
  const hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT), type = H5Aget_type(attribute);
  H5Sclose(H5Aget_space(attribute));
  CALL(H5Aread(attribute, type, CELLS));
  H5Tclose(type);
  H5Aclose(attribute);
}

static double wide[6][80];
static void stirWide(void) {
  for (int i = 0; i < 6; i++)
    for (int j = 0; j < 80; j++)
      wide[i][j] = wide[i][j] * 0.5 + i * 80 + j;
}

int main(void) {
  const hsize_t extents[] = {6, 7}, limits[] = {H5S_UNLIMITED, 7}, wider[] = {6, 80}, three = 3;
  hid_t file = H5Fcreate("all.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  H5Gclose(H5Gcreate2(file, "group", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  const hid_t space = H5Screate_simple(2, extents, limits), list = H5Pcreate(H5P_DATASET_CREATE);
  CALL(H5Pset_layout(list, H5D_CHUNKED));
  CALL(H5Pset_chunk(list, 2, INDEX(counts)));
  CALL(H5Pset_shuffle(list) | H5Pset_deflate(list, 1) | H5Pset_fletcher32(list));
  CALL(H5Pset_obj_track_times(list, 0));
  hid_t data = H5Dcreate2(file, "u", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, list, H5P_DEFAULT);
  CALL(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, reals));
  CALL(H5Dread(data, H5T_NATIVE_SHORT, H5S_ALL, H5S_ALL, H5P_DEFAULT, CELLS));
  CALL(H5Dget_storage_size(data));

  /* A selection in the file alone, and then in rows of a wider array too. */
  const hid_t part = H5Scopy(space), rows = H5Screate_simple(2, wider, NULL);
  stir();
  H5Sselect_hyperslab(part, H5S_SELECT_SET, INDEX(starts), INDEX(strides), INDEX(counts), NULL);
  H5Sselect_hyperslab(rows, H5S_SELECT_SET, INDEX(strides), NULL, INDEX(counts), NULL);
  CALL(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, part, H5P_DEFAULT, reals + 5));
  CALL(H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, part, H5P_DEFAULT, reals));
  stirWide();
  CALL(H5Dwrite(data, H5T_NATIVE_DOUBLE, rows, part, H5P_DEFAULT, wide));
  stirWide();
  CALL(H5Dread(data, H5T_NATIVE_DOUBLE, rows, part, H5P_DEFAULT, &wide[1][9]));
  stirWide();
  CALL(H5Sselect_none(part) | H5Sselect_none(rows));
  CALL(H5Dwrite(data, H5T_NATIVE_DOUBLE, rows, part, H5P_DEFAULT, wide));
  CALL(H5Sselect_all(part));
  CALL(H5Dread(data, H5T_NATIVE_DOUBLE, part, part, H5P_DEFAULT, reals));
  CALL(H5Dflush(data) | H5Fflush(file, H5F_SCOPE_LOCAL));

  stir();
  const hid_t small = H5Screate_simple(2, INDEX(counts), NULL), scalar = H5Screate(H5S_SCALAR);
  CALL(H5Sget_simple_extent_npoints(small) + H5Sget_simple_extent_ndims(small));
  CALL(H5Sget_simple_extent_dims(small, INDEX(words), INDEX(words) + 9));
  const hid_t text = H5Tcopy(H5T_C_S1), record = H5Tcreate(H5T_COMPOUND, 16);
  const hid_t number = H5Tcopy(H5T_NATIVE_INT);
  CALL(H5Tset_size(text, 9) | H5Tset_order(number, H5T_ORDER_BE));
  CALL(H5Tinsert(record, "three", 4, H5Tarray_create2(number, 1, &three)));
  CALL(H5Tget_size(record) + H5Tget_class(H5Dget_type(data)));
  CALL(H5Awrite(H5Acreate2(data, "text", text, scalar, H5P_DEFAULT, H5P_DEFAULT), text, CELLS));
  readAttribute(data, "text");
  const hid_t records = H5Acreate2(data, "records", record, small, H5P_DEFAULT, H5P_DEFAULT);
  CALL(H5Awrite(records, record, CELLS));
  readAttribute(data, "records");
  CALL(H5Dset_extent(data, INDEX(counts)));
  CALL(H5Sget_simple_extent_npoints(H5Dget_space(data)));

  LITE(int);
  LITE(long);
  LITE(float);
  LITE(double);
  CALL(H5LTset_attribute_string(file, "u", "unit", "m"));
  CALL(H5Pclose(list) | H5Dclose(data) | H5Fclose(file) | H5close());
  file = H5Fopen("all.h5", H5F_ACC_RDWR, H5P_DEFAULT);
  CALL(H5Aexists(H5Dopen2(file, "u", H5P_DEFAULT), "unit"));
  CALL(H5Lexists(H5Gopen2(file, "group", H5P_DEFAULT), "u", H5P_DEFAULT));
  CALL(H5Ldelete(file, "int", H5P_DEFAULT));
  for (int i = 0; i < 6; i++)
    for (int j = 0; j < 16; j++)
      printf("%a\n", wide[i][j]);
  show();
}
