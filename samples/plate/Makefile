plate: plate.c
	gcc -O2 plate.c -o plate
