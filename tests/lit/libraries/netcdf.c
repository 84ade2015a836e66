// REQUIRES: netcdf
// RUN: %S/Inputs/check-table %t %root/tool/guards/effects/netcdf.effects netcdf.h gcc %s -lnetcdf
#include "stirred.h"
#include <netcdf.h>

static int file, axes[2], variable;
static void report(int status) { printf("%s\n", nc_strerror(status)); }
#define CALL(...) STIRRED(report(__VA_ARGS__))
#define CELLS ((void *)words)

#define TRANSFERS(suffix, type)                                                                    \
  nc_def_var(file, "v" #suffix, type, 2, axes, &variable);                                         \
  CALL(nc_put_var##suffix(file, variable, CELLS));                                                 \
  CALL(nc_put_var1##suffix(file, variable, starts, CELLS));                                        \
  CALL(nc_put_vara##suffix(file, variable, starts, counts, CELLS));                                \
  CALL(nc_put_vars##suffix(file, variable, starts, counts, (ptrdiff_t *)strides, CELLS));          \
  CALL(nc_get_var##suffix(file, variable, CELLS));                                                 \
  CALL(nc_get_var1##suffix(file, variable, starts, CELLS));                                        \
  CALL(nc_get_vara##suffix(file, variable, starts, counts, CELLS));                                \
  CALL(nc_get_vars##suffix(file, variable, starts, counts, (ptrdiff_t *)strides, CELLS))
#define NUMBERS(suffix, type)                                                                      \
  TRANSFERS(suffix, type);                                                                         \
  CALL(nc_put_att##suffix(file, variable, "a", type, 3, CELLS));                                   \
  CALL(nc_get_att##suffix(file, variable, "a", (void *)&words[0]))

int main(void) {
  char name[NC_MAX_NAME + 1];
  int group, found[2];
  size_t length;
  CALL(nc_create("all.nc", NC_NETCDF4, &file));
  CALL(nc_set_fill(file, NC_FILL, CELLS));
  CALL(nc_def_dim(file, "y", 5, &axes[0]));
  CALL(nc_def_dim(file, "x", 6, &axes[1]));
  CALL(nc_def_grp(file, "group", &group));
  CALL(nc_def_var(file, "packed", NC_DOUBLE, 2, axes, &variable));
  CALL(nc_def_var_chunking(file, variable, NC_CHUNKED, counts));
  CALL(nc_def_var_deflate(file, variable, 1, 1, 1));
  CALL(nc_def_var_fletcher32(file, variable, 1));
  CALL(nc_def_var_fill(file, variable, 0, reals + 3));
  CALL(nc_enddef(file));
  CALL(nc_get_var_double(file, variable, reals));
  CALL(nc_redef(file));

  TRANSFERS(, NC_SHORT);
  TRANSFERS(_text, NC_CHAR);
  CALL(nc_put_att_text(file, variable, "a", 9, CELLS));
  CALL(nc_get_att_text(file, variable, "a", (char *)words));
  NUMBERS(_schar, NC_BYTE);
  NUMBERS(_uchar, NC_UBYTE);
  NUMBERS(_short, NC_SHORT);
  NUMBERS(_ushort, NC_USHORT);
  NUMBERS(_int, NC_INT);
  NUMBERS(_uint, NC_UINT);
  NUMBERS(_long, NC_INT64);
  NUMBERS(_longlong, NC_INT64);
  NUMBERS(_ulonglong, NC_UINT64);
  NUMBERS(_float, NC_FLOAT);
  NUMBERS(_double, NC_DOUBLE);
  CALL(nc_sync(file));
  CALL(nc_close(file));

  int *const answer = (int *)words;
  CALL(nc_open("all.nc", NC_NOWRITE, &file));
  CALL(nc_inq(file, answer, answer + 9, answer + 18, answer + 27));
  CALL(nc_inq_ndims(file, answer));
  CALL(nc_inq_nvars(file, answer));
  CALL(nc_inq_natts(file, answer));
  CALL(nc_inq_unlimdim(file, answer));
  CALL(nc_inq_format(file, answer));
  CALL(nc_inq_ncid(file, "group", &group));
  CALL(nc_inq_dimid(file, "x", answer));
  CALL(nc_inq_varid(file, "v_int", answer));
  CALL(nc_inq_dimlen(file, axes[1], (size_t *)words));
  CALL(nc_inq_dimname(file, axes[1], (char *)words));
  CALL(nc_inq_dim(file, axes[0], name, &length));
  CALL(nc_inq_varname(file, variable, (char *)words));
  CALL(nc_inq_vartype(file, variable, answer));
  CALL(nc_inq_varndims(file, variable, answer));
  CALL(nc_inq_varnatts(file, variable, answer));
  CALL(nc_inq_vardimid(file, variable, (int *)words));
  CALL(nc_inq_var(file, variable, name, answer, answer + 9, found, NULL));
  CALL(nc_inq_attlen(file, variable, "a", (size_t *)words));
  CALL(nc_abort(file));
  printf("%s %zu %d %s\n", name, length, found[1], nc_inq_libvers());
  show();
}
