int clamp(int Value, int Least, int Most) {
  return Value < Least ? Least : Value > Most ? Most : Value;
}

int divisor(int A, int B) {
  while (B != 0) {
    int Rest = A % B;
    A = B;
    B = Rest;
  }
  return A;
}

int triangle(int Rows) {
  int Sum = 0;
  for (int Row = 1; Row <= Rows; ++Row)
    Sum += Row;
  return Sum;
}

int mean(int A, int B) { return (A + B) / 2; }
