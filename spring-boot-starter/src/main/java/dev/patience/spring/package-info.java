/** Wires Patience into Spring Boot. The rules themselves are in the core and its adapters. */
package dev.patience.spring;
