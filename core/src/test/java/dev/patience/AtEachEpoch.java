package dev.patience;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a test from clock readings at which careless arithmetic would overflow. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@ValueSource(longs = {0, Long.MAX_VALUE / 2, Long.MAX_VALUE, Long.MIN_VALUE})
@interface AtEachEpoch {}
