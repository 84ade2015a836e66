configure_file(lit-test.in ${PROJECT_BINARY_DIR}/bin/lit-test @ONLY)
