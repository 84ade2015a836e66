// REQUIRES: pnetcdf
// RUN: %S/Inputs/check-table %t %root/tool/guards/effects/netcdf.effects pnetcdf.h \
// RUN:   mpicc.openmpi %s -lpnetcdf
#include "stirred.h"
#include <pnetcdf.h>

static int file, axes[2], variable;
static void report(int status) { printf("%s\n", ncmpi_strerror(status)); }
#define CALL(...) STIRRED(report(__VA_ARGS__))
#define CELLS ((void *)words)
#define START (MPI_Offset *)starts
#define BOX START, (MPI_Offset *)counts
#define GRID BOX, (MPI_Offset *)strides

#define MOVE(direction, suffix)                                                                    \
  CALL(ncmpi_##direction##_var##suffix(file, variable, CELLS));                                    \
  CALL(ncmpi_##direction##_var1##suffix(file, variable, START, CELLS));                            \
  CALL(ncmpi_##direction##_vara##suffix(file, variable, BOX, CELLS));                              \
  CALL(ncmpi_##direction##_vars##suffix(file, variable, GRID, CELLS))
#define TRANSFERS(suffix, type)                                                                    \
  ncmpi_redef(file);                                                                               \
  ncmpi_def_var(file, "v" #suffix, type, 2, axes, &variable);                                      \
  ncmpi_enddef(file);                                                                              \
  MOVE(put, suffix##_all);                                                                         \
  MOVE(get, suffix##_all);                                                                         \
  ncmpi_begin_indep_data(file);                                                                    \
  MOVE(put, suffix);                                                                               \
  MOVE(get, suffix);                                                                               \
  ncmpi_end_indep_data(file)

int main(void) {
  MPI_Init(NULL, NULL);
  CALL(ncmpi_create(MPI_COMM_WORLD, "all.nc", NC_64BIT_DATA, MPI_INFO_NULL, &file));
  CALL(ncmpi_def_dim(file, "y", 5, &axes[0]));
  CALL(ncmpi_def_dim(file, "x", 6, &axes[1]));
  CALL(ncmpi_put_att_text(file, NC_GLOBAL, "text", 9, CELLS));
  CALL(ncmpi_put_att_int(file, NC_GLOBAL, "int", NC_INT, 3, CELLS));
  CALL(ncmpi_put_att_float(file, NC_GLOBAL, "float", NC_FLOAT, 3, CELLS));
  CALL(ncmpi_put_att_longlong(file, NC_GLOBAL, "longlong", NC_INT64, 3, CELLS));
  CALL(ncmpi_put_att_double(file, NC_GLOBAL, "double", NC_DOUBLE, 3, reals));
  CALL(ncmpi_enddef(file));
  TRANSFERS(_text, NC_CHAR);
  TRANSFERS(_schar, NC_BYTE);
  TRANSFERS(_uchar, NC_UBYTE);
  TRANSFERS(_short, NC_SHORT);
  TRANSFERS(_ushort, NC_USHORT);
  TRANSFERS(_int, NC_INT);
  TRANSFERS(_uint, NC_UINT);
  TRANSFERS(_long, NC_INT64);
  TRANSFERS(_longlong, NC_INT64);
  TRANSFERS(_ulonglong, NC_UINT64);
  TRANSFERS(_float, NC_FLOAT);
  TRANSFERS(_double, NC_DOUBLE);
  CALL(ncmpi_sync(file));
  CALL(ncmpi_close(file));

  CALL(ncmpi_open(MPI_COMM_WORLD, "all.nc", NC_NOWRITE, MPI_INFO_NULL, &file));
  CALL(ncmpi_inq_dimid(file, "x", (int *)words));
  CALL(ncmpi_inq_varid(file, "v_int", (int *)words));
  CALL(ncmpi_inq_dimlen(file, axes[1], (MPI_Offset *)words));
  CALL(ncmpi_inq_vartype(file, variable, (int *)words));
  CALL(ncmpi_inq_varndims(file, variable, (int *)words));
  CALL(ncmpi_close(file));
  FILE *written = fopen("all.nc", "rb");
  for (int byte = 0; byte < 256; byte++)
    printf("%d\n", fgetc(written));
  show();
  MPI_Finalize();
}
