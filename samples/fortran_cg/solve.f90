! Solves a screened Poisson equation on a cube of side M by conjugate gradients.
program solve
  use looplift
  implicit none
  integer(c_int), allocatable :: row(:), column(:)
  real(c_double), allocatable :: coefficient(:), x(:), r(:), p(:), q(:)
  real(c_double) :: alpha, residual, previous, first
  integer(c_int) :: m, n, entries, iteration
  character(16) :: argument

  m = 24
  if (command_argument_count() > 0) then
    call get_command_argument(1, argument)
    read (argument, *) m
  end if
  n = m**3
  allocate (row(7*n), column(7*n), coefficient(7*n), x(n), r(n), p(n), q(n))
  call assemble()
  x = 0
  r = 1
  p = r

  ! Inside the scope only the C routines touch the arrays, which therefore stay on the device.
  call looplift_begin_scope()
  residual = dot(n, r, r)
  first = residual
  do iteration = 1, 1000
    call coo_multiply(n, entries, row, column, coefficient, p, q)
    alpha = residual/dot(n, p, q)
    call combine(n, alpha, p, 1d0, x)
    call combine(n, -alpha, q, 1d0, r)
    previous = residual
    residual = dot(n, r, r)
    if (residual < 1d-20*first) exit
    call combine(n, 1d0, r, residual/previous, p)
  end do
  call looplift_end_scope()

  print '(a, i0, a)', 'converged after ', iteration, ' iterations'
  print '(a, es14.6, a, es14.6)', 'largest', maxval(x), ', mean', sum(x)/n

contains

  subroutine assemble()
    integer :: cell, axis, stride, place
    entries = 0
    do cell = 1, n
      call add(cell, cell, 6.01d0)
      do axis = 0, 2
        stride = m**axis
        place = mod((cell - 1)/stride, m)
        if (place > 0) call add(cell, cell - stride, -1d0)
        if (place < m - 1) call add(cell, cell + stride, -1d0)
      end do
    end do
  end subroutine

  subroutine add(i, j, a)
    integer, intent(in) :: i, j
    real(c_double), intent(in) :: a
    entries = entries + 1
    row(entries) = i
    column(entries) = j
    coefficient(entries) = a
  end subroutine
end program
