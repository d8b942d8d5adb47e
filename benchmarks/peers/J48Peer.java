// Weka 3.6's J48 for the benchmarks. external.py describes the input and the requests.

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Scanner;
import weka.classifiers.trees.J48;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;

public class J48Peer {
    public static void main(String[] arguments) throws Exception {
        var input = new DataInputStream(new BufferedInputStream(new FileInputStream(arguments[0])));
        double[] shape = doubles(input, 3);
        double[] sizes = doubles(input, (int) shape[2]);
        Instances train = table(input, (int) shape[0], sizes);
        Instances test = table(input, (int) shape[1], sizes);
        var model = new J48();

        System.out.println("ready");
        for (var requests = new Scanner(System.in); requests.hasNext(); ) {
            System.out.println(switch (requests.next()) {
                case "fit" -> timedFit(model, train);
                case "leaves" -> model.measureNumLeaves();
                default -> error(model, test);
            });
        }
    }

    static double timedFit(J48 model, Instances train) throws Exception {
        long start = System.nanoTime();
        model.buildClassifier(train);
        return (System.nanoTime() - start) / 1e9;
    }

    static double error(J48 model, Instances test) throws Exception {
        double wrong = 0;
        for (int i = 0; i < test.numInstances(); i++) {
            if (model.classifyInstance(test.instance(i)) != test.instance(i).classValue()) wrong++;
        }
        return wrong / test.numInstances();
    }

    static Instances table(DataInputStream input, int rows, double[] sizes) throws IOException {
        int columns = sizes.length - 1; // The weight is not an attribute.
        var attributes = new FastVector();
        for (int i = 0; i < columns; i++) {
            var names = new FastVector();
            for (int code = 0; code < sizes[i]; code++) names.addElement("v" + code);
            attributes.addElement(
                sizes[i] > 0 ? new Attribute("x" + i, names) : new Attribute("x" + i));
        }
        var table = new Instances("table", attributes, rows);
        table.setClassIndex(columns - 1);
        for (int row = 0; row < rows; row++) {
            double[] values = doubles(input, columns);
            table.add(new Instance(input.readDouble(), values));
        }
        return table;
    }

    static double[] doubles(DataInputStream input, int count) throws IOException {
        var values = new double[count];
        for (int i = 0; i < count; i++) values[i] = input.readDouble();
        return values;
    }
}
