// Package workshop draws the lessons, the page for joining and the Room page.
package workshop
