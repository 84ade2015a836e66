LOOPLIFT = looplift
OPTIONS =

solve: lifted/looplift.f90 solve.f90 algebra.o
	$(LOOPLIFT) build $(OPTIONS) gfortran -O2 $^ -o $@

algebra.o: algebra.c
	$(LOOPLIFT) build $(OPTIONS) gcc -O2 -c $<

lifted/looplift.f90: algebra.c
	$(LOOPLIFT) translate $< -o lifted --fortran-module

clean:
	rm -rf solve algebra.o looplift.mod lifted

.PHONY: clean
