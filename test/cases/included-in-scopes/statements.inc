if (total < 9) total += 100;
