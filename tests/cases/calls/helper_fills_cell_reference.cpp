// A helper loops over the components of cells that it is given by reference, and the cells are
// found by an accessor that reads the width from the object.
#include <array>
#include <cstdio>
#include <vector>

class Field {
public:
    using Cell = std::array<float, 3>;

    Field(int width, int height) : width(width), height(height), values(width * height), slopes(width * height)
    {
        for (int at = 0; at < width * height; at++)
            values[at] = {0.5f * (at % 7), 1.0f / (at + 1), 0.25f * (at % 11)};
    }

    void findSlopes()
    {
        for (int y = 1; y < height - 1; y++)
            for (int x = 1; x < width - 1; x++)
                difference(slopes[place(x, y)], values[place(x - 1, y)], values[place(x, y + 1)]); // @gpu
    }

    void print() const
    {
        for (int at = 0; at < width * height; at += 17)
            std::printf("%.9g %.9g %.9g\n", slopes[at][0], slopes[at][1], slopes[at][2]);
    }

private:
    int place(int x, int y) const { return y * width + x; }

    static void difference(Cell &out, const Cell &low, const Cell &high)
    {
        for (unsigned part = 0; part < out.size(); part++)
            out[part] = 0.5f * (high[part] - low[part]);
    }

    int width, height;
    std::vector<Cell> values, slopes;
};

int main()
{
    Field field(37, 29);
    field.findSlopes();
    field.print();
}
