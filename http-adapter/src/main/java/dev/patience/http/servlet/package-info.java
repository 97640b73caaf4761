/** Deadlines for servlet containers ({@code javax.servlet}). */
package dev.patience.http.servlet;
