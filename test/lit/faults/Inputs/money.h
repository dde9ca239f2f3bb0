#pragma once
struct money { long units; int cents; };
